// Package daemons keeps track of the daemon pod on each node, through a bounded queue.
package daemons

import (
	"flag"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// Options holds the tracker's flags.
type Options struct {
	// InReconcile leaves the initial sync to the first reconcile. Otherwise it precedes the manager.
	InReconcile bool

	namespace     string
	capacity      int
	qps           float64
	gaugePrefix   string
	consumerFirst bool
}

// BindFlags adds the flags.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.namespace, "daemon-namespace", "", "Track the daemon pods of this namespace; off when empty.")
	flags.IntVar(&o.capacity, "daemon-buffer", 100, "Capacity of the queue of daemon pods.")
	flags.Float64Var(&o.qps, "daemon-qps", 20, "The tracker's API calls in a second.")
	flags.StringVar(&o.gaugePrefix, "daemon-gauges", "", "Export the queue as PREFIX_length and PREFIX_capacity.")
	flags.BoolVar(&o.consumerFirst, "daemon-consumer-first", false, "Start the queue's consumer before the initial sync.")
	flags.BoolVar(&o.InReconcile, "daemon-sync-in-reconcile", false, "Run the initial sync in the first reconcile.")
}

// Enabled says whether there are daemons to track.
func (o *Options) Enabled() bool {
	return o.namespace != ""
}

// NewTracker makes a tracker with an empty queue, and registers its gauges.
func (o *Options) NewTracker(config *rest.Config) (*Tracker, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.Burst = float32(o.qps), 1
	api, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	tracker := &Tracker{
		api:           api,
		log:           ctrl.Log.WithName("daemons"),
		namespace:     o.namespace,
		consumerFirst: o.consumerFirst,
		queue:         make(chan daemon, o.capacity),
	}
	if o.gaugePrefix != "" {
		metrics.Registry.MustRegister(
			gauge(o.gaugePrefix+"_length", "Daemon pods that wait in the queue.", func() int { return len(tracker.queue) }),
			gauge(o.gaugePrefix+"_capacity", "Daemon pods that the queue can hold.", func() int { return cap(tracker.queue) }),
		)
	}
	return tracker, nil
}

func gauge(name, help string, read func() int) prometheus.Collector {
	return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
}
