// Command knative-operator publishes each Notice as a ConfigMap. It stands on Knative's library,
// whose logging, leader election, probes and metrics it leaves as they are.
package main

import (
	"context"
	"os"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/informers"
	"knative.dev/pkg/controller"
	"knative.dev/pkg/injection"
	"knative.dev/pkg/injection/clients/dynamicclient"
	"knative.dev/pkg/injection/sharedmain"
	"knative.dev/pkg/system"
)

type informerKey struct{}

func main() {
	injection.Default.RegisterInformer(withNoticeInformer)
	sharedmain.Main("controller", newController)
}

// withNoticeInformer does what generated injection code would. The group is a setting,
// so that each copy in a cluster can have its own CRD.
func withNoticeInformer(ctx context.Context) (context.Context, controller.Informer) {
	resource := schema.GroupVersionResource{Group: os.Getenv("API_GROUP"), Version: "v1", Resource: "notices"}
	notices := dynamicinformer.NewFilteredDynamicInformer(
		dynamicclient.Get(ctx), resource, system.Namespace(), controller.GetResyncPeriod(ctx), nil, nil)
	return context.WithValue(ctx, informerKey{}, notices), notices.Informer()
}

func noticeInformer(ctx context.Context) informers.GenericInformer {
	return ctx.Value(informerKey{}).(informers.GenericInformer)
}
