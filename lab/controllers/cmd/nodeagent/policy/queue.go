package policy

import (
	"context"

	networkingv1 "k8s.io/api/networking/v1"
)

// eventQueue handles events in order, away from the informer's goroutine.
type eventQueue struct {
	events chan *networkingv1.NetworkPolicy
	handle func(*networkingv1.NetworkPolicy)
}

func newEventQueue(handle func(*networkingv1.NetworkPolicy)) *eventQueue {
	return &eventQueue{events: make(chan *networkingv1.NetworkPolicy, 1024), handle: handle}
}

func (q *eventQueue) enqueue(object any) {
	q.events <- object.(*networkingv1.NetworkPolicy)
}

func (q *eventQueue) start(ctx context.Context) {
	go q.drain(ctx)
}

func (q *eventQueue) drain(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case event := <-q.events:
			q.handle(event)
		}
	}
}
