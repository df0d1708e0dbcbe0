package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	corev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	kubeclient "knative.dev/pkg/client/injection/kube/client"
	"knative.dev/pkg/configmap"
	"knative.dev/pkg/controller"
	"knative.dev/pkg/logging"
	"knative.dev/pkg/reconciler"
)

// Short, so that there is always work for a fault to spoil.
const resyncPeriod = 5 * time.Second

type noticeReconciler struct {
	reconciler.LeaderAwareFuncs
	notices cache.Store
	client  kubernetes.Interface
}

func newController(ctx context.Context, _ configmap.Watcher) *controller.Impl {
	informer := noticeInformer(ctx).Informer()
	r := &noticeReconciler{notices: informer.GetStore(), client: kubeclient.Get(ctx)}
	r.PromoteFunc = r.enqueueAll
	impl := controller.NewContext(ctx, r, controller.ControllerOptions{
		WorkQueueName: "notices",
		Logger:        logging.FromContext(ctx),
	})
	if _, err := informer.AddEventHandler(controller.HandleAll(impl.Enqueue)); err != nil {
		logging.FromContext(ctx).Fatal(err)
	}
	go func() {
		for range time.Tick(resyncPeriod) {
			impl.GlobalResync(informer)
		}
	}()
	return impl
}

func (r *noticeReconciler) enqueueAll(bucket reconciler.Bucket, enqueue func(reconciler.Bucket, types.NamespacedName)) error {
	for _, item := range r.notices.List() {
		enqueue(bucket, nameOf(item.(*unstructured.Unstructured)))
	}
	return nil
}

func (r *noticeReconciler) Reconcile(ctx context.Context, key string) error {
	item, exists, err := r.notices.GetByKey(key)
	if err != nil || !exists {
		return err
	}
	notice := item.(*unstructured.Unstructured)
	if !r.IsLeaderFor(nameOf(notice)) {
		return controller.NewSkipKey(key)
	}

	spec, _, _ := unstructured.NestedStringMap(notice.Object, "spec")
	if _, err := strconv.Atoi(spec["days"]); err != nil {
		return fmt.Errorf("reading spec.days: %w", err)
	}
	published := corev1.ConfigMap(notice.GetName(), notice.GetNamespace()).WithData(spec)
	options := metav1.ApplyOptions{FieldManager: "notices", Force: true}
	if _, err := r.client.CoreV1().ConfigMaps(notice.GetNamespace()).Apply(ctx, published, options); err != nil {
		return fmt.Errorf("publishing the notice: %w", err)
	}
	return nil
}

func nameOf(notice *unstructured.Unstructured) types.NamespacedName {
	return types.NamespacedName{Namespace: notice.GetNamespace(), Name: notice.GetName()}
}
