// Package manager builds a controller-runtime manager from the flags that operators usually have.
package manager

import (
	"flag"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"whyz/lab/controllers/internal/readiness"
)

// Options holds the listener, election and controller flags.
type Options struct {
	probeAddress     string
	metricsAddress   string
	metricsSecure    bool
	pprofAddress     string
	leaderElect      bool
	leaseName        string
	leaseDuration    time.Duration
	renewDeadline    time.Duration
	retryPeriod      time.Duration
	cacheSyncTimeout time.Duration
	workers          int
	warmup           bool
	namespace        string
	earlyMetrics     bool
	earlyPprof       bool
	throttle         throttle
}

// BindFlags adds the flags, with the defaults of the scaffold and the library.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.probeAddress, "health-probe-bind-address", ":8081", "Where /healthz and /readyz listen.")
	flags.StringVar(&o.metricsAddress, "metrics-bind-address", "0", "Where /metrics listens; 0 turns it off.")
	flags.BoolVar(&o.metricsSecure, "metrics-secure", true, "Serve metrics over HTTPS, to authorized tokens only.")
	flags.StringVar(&o.pprofAddress, "pprof-bind-address", "", "Where pprof listens; off when empty.")
	flags.BoolVar(&o.leaderElect, "leader-elect", false, "Work only while holding the lease.")
	flags.StringVar(&o.leaseName, "leader-election-id", "operator.example.com", "Name of the lease.")
	flags.DurationVar(&o.leaseDuration, "leader-elect-lease-duration", 15*time.Second, "How long a lease holds.")
	flags.DurationVar(&o.renewDeadline, "leader-elect-renew-deadline", 10*time.Second, "How long the leader tries to renew.")
	flags.DurationVar(&o.retryPeriod, "leader-elect-retry-period", 2*time.Second, "Pause between election calls.")
	flags.DurationVar(&o.cacheSyncTimeout, "cache-sync-timeout", 2*time.Minute, "How long a control loop waits for its sources.")
	flags.IntVar(&o.workers, "max-concurrent-reconciles", 1, "Workers for each control loop.")
	flags.BoolVar(&o.warmup, "warm-standby", false, "Sync before the election, and be Ready only afterwards.")
	flags.StringVar(&o.namespace, "watch-namespace", "", "The one namespace to cache; all when empty.")
	flags.BoolVar(&o.earlyMetrics, "early-metrics", false, "Serve metrics, over plain HTTP, before the manager starts.")
	flags.BoolVar(&o.earlyPprof, "early-pprof", false, "Serve pprof before the manager starts.")
	flags.Func("throttle", "Slow one resource's lists and watches, as resource=bytes in a second.", o.throttle.set)
}

// New binds the probe port at once, though nothing answers on it until the manager starts.
func New(o Options, scheme *runtime.Scheme) (ctrl.Manager, error) {
	if err := o.serveEarly(); err != nil {
		return nil, err
	}
	connection := ctrl.GetConfigOrDie()
	if o.throttle.resource != "" {
		connection.Wrap(o.throttle.wrap)
	}
	var caching cache.Options
	if o.namespace != "" {
		caching.DefaultNamespaces = map[string]cache.Config{o.namespace: {}}
	}
	metrics := metricsserver.Options{BindAddress: o.metricsAddress, SecureServing: o.metricsSecure}
	if o.metricsSecure {
		metrics.FilterProvider = filters.WithAuthenticationAndAuthorization
	}
	mgr, err := ctrl.NewManager(connection, ctrl.Options{
		Cache:                  caching,
		Scheme:                 scheme,
		Metrics:                metrics,
		HealthProbeBindAddress: o.probeAddress,
		PprofBindAddress:       o.pprofAddress,
		LeaderElection:         o.leaderElect,
		LeaderElectionID:       o.leaseName,
		LeaseDuration:          &o.leaseDuration,
		RenewDeadline:          &o.renewDeadline,
		RetryPeriod:            &o.retryPeriod,
		Controller: config.Controller{
			CacheSyncTimeout:        o.cacheSyncTimeout,
			MaxConcurrentReconciles: o.workers,
			EnableWarmup:            &o.warmup,
		},
	})
	if err != nil || !o.warmup {
		return mgr, err
	}
	gate := &readiness.WarmupGate{Manager: mgr}
	return gate, mgr.AddReadyzCheck("warm-up", gate.Check)
}
