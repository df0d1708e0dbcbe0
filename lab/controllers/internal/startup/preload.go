package startup

import (
	"flag"
	"time"

	"github.com/go-logr/logr"
)

// Preload is a slow but sound start: it makes steady progress before any port is open.
type Preload struct {
	segments    int
	segmentTime time.Duration
}

// BindFlags adds the flags.
func (p *Preload) BindFlags(flags *flag.FlagSet) {
	flags.IntVar(&p.segments, "preload-segments", 0, "Index segments to load before starting.")
	flags.DurationVar(&p.segmentTime, "preload-segment-time", time.Second, "Time that one segment takes.")
}

// Run blocks until every segment is loaded.
func (p *Preload) Run(log logr.Logger) {
	if p.segments == 0 {
		return
	}
	log.Info("Loading index", "segments", p.segments)
	for segment := 1; segment <= p.segments; segment++ {
		time.Sleep(p.segmentTime)
		log.Info("Loaded index segment", "segment", segment, "of", p.segments)
	}
}
