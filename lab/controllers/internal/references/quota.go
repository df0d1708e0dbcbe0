package references

import (
	"context"
	"time"
)

// How far a handler may catch up after the machine has kept it waiting.
const burst = time.Second

// quota stands in for the container's CPU limit, which the lab's node agent does not enforce.
// It charges for resources read, not for processor time, so a start takes as long on any machine.
// An informer calls a handler from one goroutine, so there is no lock.
type quota struct {
	perSecond float64
	paidUntil time.Time
}

func (q *quota) spend(ctx context.Context, resources int) {
	if q.paidUntil.IsZero() {
		q.paidUntil = time.Now()
	} else if earliest := time.Now().Add(-burst); q.paidUntil.Before(earliest) {
		q.paidUntil = earliest
	}
	q.paidUntil = q.paidUntil.Add(time.Duration(float64(resources) / q.perSecond * float64(time.Second)))
	select {
	case <-time.After(time.Until(q.paidUntil)):
	case <-ctx.Done():
	}
}
