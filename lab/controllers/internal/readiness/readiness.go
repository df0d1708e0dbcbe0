// Package readiness holds /readyz checks that depend on the state of the cluster.
package readiness

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
)

// Options holds the checks that flags ask for.
type Options struct {
	// configMaps maps the name of each check to the ConfigMap that it needs.
	configMaps  map[string]string
	leaderCheck string
}

// BindFlags adds the flags.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	o.configMaps = map[string]string{}
	flags.StringVar(&o.leaderCheck, "require-leading", "", "Name of a /readyz check that passes only once it leads.")
	flags.Func("require-configmap", "A /readyz check that needs a ConfigMap in POD_NAMESPACE, as check=name. Repeatable.", func(value string) error {
		check, name, _ := strings.Cut(value, "=")
		if check == "" || name == "" {
			return errors.New("expected check=name")
		}
		o.configMaps[check] = name
		return nil
	})
}

// Register adds the checks. They read past the cache, so they need no watch and work on a standby.
func (o *Options) Register(mgr ctrl.Manager) error {
	for check, name := range o.configMaps {
		key := client.ObjectKey{Namespace: os.Getenv("POD_NAMESPACE"), Name: name}
		if err := mgr.AddReadyzCheck(check, configMapExists(mgr.GetAPIReader(), key)); err != nil {
			return err
		}
	}
	if o.leaderCheck == "" {
		return nil
	}
	return mgr.AddReadyzCheck(o.leaderCheck, leads(mgr.Elected()))
}

func leads(elected <-chan struct{}) healthz.Checker {
	return func(*http.Request) error {
		select {
		case <-elected:
			return nil
		default:
			return errors.New("not the leader")
		}
	}
}

func configMapExists(reader client.Reader, key client.ObjectKey) healthz.Checker {
	return func(request *http.Request) error {
		if err := reader.Get(request.Context(), key, &corev1.ConfigMap{}); err != nil {
			return fmt.Errorf("cannot load %s: %w", key, err)
		}
		return nil
	}
}
