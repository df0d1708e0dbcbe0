// Package policy is a network policy agent whose rules need the node's router address.
package policy

import (
	"context"
	"encoding/binary"
	"flag"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
)

// Agent races its first policy event against address allocation, unless it allocates first.
type Agent struct {
	namespace     string
	allocateFirst bool
	addresses     allocator
	// rules belongs to the event queue's goroutine.
	rules map[string]uint32
}

// BindFlags adds the agent's flags.
func (a *Agent) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&a.namespace, "namespace", "", "The namespace whose policies it enforces.")
	flags.BoolVar(&a.allocateFirst, "allocate-first", false, "Hold events until the address is allocated.")
	a.addresses.bindFlags(flags)
}

// Run enforces policies until the context ends.
func (a *Agent) Run(ctx context.Context, config *rest.Config, node string) error {
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	klog.InfoS("Starting policy agent", "node", node)
	a.rules = map[string]uint32{}
	claimed, err := a.addresses.claim(node)
	if err != nil {
		return err
	}

	queue := newEventQueue(a.addPolicy)
	factory := informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithNamespace(a.namespace))
	policies, err := factory.Networking().V1().NetworkPolicies().Informer().AddEventHandler(
		cache.ResourceEventHandlerFuncs{AddFunc: queue.enqueue})
	if err != nil {
		return err
	}
	factory.Start(ctx.Done())

	if a.allocateFirst {
		a.addresses.allocate(ctx, claimed)
		queue.start(ctx)
	} else {
		queue.start(ctx)
		a.addresses.allocate(ctx, claimed)
	}

	cache.WaitForNamedCacheSync("policy", ctx.Done(), policies.HasSynced)
	<-ctx.Done()
	return nil
}

func (a *Agent) addPolicy(policy *networkingv1.NetworkPolicy) {
	a.rules[policy.Name] = a.routerKey()
	klog.InfoS("Imported policy", "policy", klog.KObj(policy), "rules", len(a.rules))
}

// routerKey assumes that there is an address by now.
func (a *Agent) routerKey() uint32 {
	return binary.BigEndian.Uint32(a.addresses.router())
}
