// Package network is a pod network agent that looks over the nodes once every period.
package network

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
)

const configFolder = "/etc/cni/net.d"

// Agent writes its node's CNI configuration. Unless it waits for its cache, its first pass sees no node.
type Agent struct {
	name         string
	selector     string
	period       time.Duration
	waitForCache bool
}

// BindFlags adds the agent's flags.
func (a *Agent) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&a.name, "network-name", "pods", "The name of the CNI network.")
	flags.StringVar(&a.selector, "node-selector", "", "The labels of the nodes in the network.")
	flags.DurationVar(&a.period, "period", 10*time.Second, "The time between passes.")
	flags.BoolVar(&a.waitForCache, "wait-for-cache", false, "Hold the first pass until the nodes are listed.")
}

// Run makes a pass at once, then one every period.
func (a *Agent) Run(ctx context.Context, config *rest.Config, self string) error {
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	klog.InfoS("Starting network agent", "apiServer", config.Host)
	factory := informers.NewSharedInformerFactoryWithOptions(client, 0,
		informers.WithTweakListOptions(func(options *metav1.ListOptions) { options.LabelSelector = a.selector }))
	nodes := factory.Core().V1().Nodes()
	synced := nodes.Informer().HasSynced
	factory.Start(ctx.Done())

	go trackPeers(ctx, nodes.Informer())
	if a.waitForCache && !cache.WaitForCacheSync(ctx.Done(), synced) {
		return ctx.Err()
	}

	ticker := time.NewTicker(a.period)
	defer ticker.Stop()
	for {
		if err := a.pass(nodes.Lister(), self); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}

func (a *Agent) pass(lister listers.NodeLister, self string) error {
	nodes, err := lister.List(labels.Everything())
	if err != nil {
		return err
	}
	for _, node := range nodes {
		klog.InfoS("Handling node", "node", node.Name, "podCIDR", node.Spec.PodCIDR)
		if node.Name != self {
			continue
		}
		if err := a.writeConfig(node); err != nil {
			return err
		}
	}
	return nil
}

func (a *Agent) writeConfig(node *corev1.Node) error {
	ipam := map[string]any{"type": "host-local", "subnet": node.Spec.PodCIDR}
	content, err := json.Marshal(map[string]any{
		"cniVersion": "1.0.0",
		"name":       a.name,
		"plugins":    []any{map[string]any{"type": "ptp", "ipam": ipam}},
	})
	if err != nil {
		return err
	}
	// Renamed into place, so that the runtime never reads half a file.
	path := filepath.Join(configFolder, "10-"+a.name+".conflist")
	if err := os.WriteFile(path+".tmp", content, 0o644); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}

// trackPeers shares the informer and does wait for it, which is why the log shows a prompt sync.
func trackPeers(ctx context.Context, nodes cache.SharedIndexInformer) {
	if !cache.WaitForNamedCacheSync("peers", ctx.Done(), nodes.HasSynced) {
		return
	}
	_, err := nodes.AddEventHandler(cache.ResourceEventHandlerFuncs{DeleteFunc: func(node any) {
		name, _ := cache.DeletionHandlingMetaNamespaceKeyFunc(node)
		klog.InfoS("Peer left", "node", name)
	}})
	if err != nil {
		klog.ErrorS(err, "Cannot track peers")
	}
}
