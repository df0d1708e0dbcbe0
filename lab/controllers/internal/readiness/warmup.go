package readiness

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"

	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// WarmupGate is a manager that knows whether the controllers built on it have warmed up.
// They need EnableWarmup: without it, Warmup returns at once.
type WarmupGate struct {
	manager.Manager
	cold atomic.Int32
}

type warmable interface {
	manager.Runnable
	manager.LeaderElectionRunnable
	Warmup(context.Context) error
}

// Add is how a controller joins its manager.
func (g *WarmupGate) Add(runnable manager.Runnable) error {
	if controller, ok := runnable.(warmable); ok {
		g.cold.Add(1)
		runnable = &gated{controller, g}
	}
	return g.Manager.Add(runnable)
}

// Check is a /readyz check.
func (g *WarmupGate) Check(*http.Request) error {
	if cold := g.cold.Load(); cold > 0 {
		return fmt.Errorf("controllers still warming up: %d", cold)
	}
	return nil
}

type gated struct {
	warmable
	gate *WarmupGate
}

// Warmup returns once every source has listed its objects and every handler has seen them.
func (c *gated) Warmup(ctx context.Context) error {
	if err := c.warmable.Warmup(ctx); err != nil {
		return err
	}
	c.gate.cold.Add(-1)
	return nil
}
