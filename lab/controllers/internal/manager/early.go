package manager

import (
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// serveEarly starts the servers that should not wait for the manager, and takes them out of its options.
func (o *Options) serveEarly() error {
	if o.earlyMetrics {
		routes := http.NewServeMux()
		routes.Handle("GET /metrics", promhttp.HandlerFor(metrics.Registry, promhttp.HandlerOpts{}))
		if err := serve(o.metricsAddress, routes); err != nil {
			return err
		}
		o.metricsAddress = "0"
	}
	if o.earlyPprof {
		routes := http.NewServeMux()
		routes.HandleFunc("GET /debug/pprof/", pprof.Index)
		if err := serve(o.pprofAddress, routes); err != nil {
			return err
		}
		o.pprofAddress = ""
	}
	return nil
}

func serve(address string, routes http.Handler) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 5 * time.Second}
	go func() { ctrl.Log.Error(server.Serve(listener), "Stopped serving", "address", address) }()
	return nil
}
