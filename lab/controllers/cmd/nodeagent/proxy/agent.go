// Package proxy is a service proxy with nothing to do: it syncs, then waits for changes.
package proxy

import (
	"context"
	"flag"

	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
)

// Agent follows the Services of one namespace.
type Agent struct {
	namespace string
}

// BindFlags adds the agent's flags.
func (a *Agent) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&a.namespace, "namespace", "", "The namespace whose Services it follows.")
}

// Run logs each Service that appears.
func (a *Agent) Run(ctx context.Context, config *rest.Config, node string) error {
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	klog.InfoS("Starting service proxy", "node", node)
	factory := informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithNamespace(a.namespace))
	services, err := factory.Core().V1().Services().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(service any) {
			name, _ := cache.MetaNamespaceKeyFunc(service)
			klog.InfoS("Adding service", "service", name)
		},
	})
	if err != nil {
		return err
	}
	factory.Start(ctx.Done())
	cache.WaitForNamedCacheSync("service config", ctx.Done(), services.HasSynced)
	<-ctx.Done()
	return nil
}
