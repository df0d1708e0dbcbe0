package loop

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Reconciler occupies a worker for a while, as a call to an outside system would, then writes status.
type Reconciler struct {
	client.Client
	Prototype client.Object
	WorkTime  time.Duration
	Resync    time.Duration
	ReadOnly  bool
	// Prepare, if set, precedes each reconcile.
	Prepare func(context.Context) error
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	if r.Prepare != nil {
		if err := r.Prepare(ctx); err != nil {
			return ctrl.Result{}, err
		}
	}
	object := r.Prototype.DeepCopyObject().(client.Object)
	if err := r.Get(ctx, request.NamespacedName, object); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	select {
	case <-time.After(around(r.WorkTime)):
	case <-ctx.Done():
		return ctrl.Result{}, nil
	}
	if err := r.recordGeneration(ctx, object); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{RequeueAfter: around(r.Resync)}, nil
}

func (r *Reconciler) recordGeneration(ctx context.Context, object client.Object) error {
	if r.ReadOnly {
		return nil
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return err
	}
	observed, _, err := unstructured.NestedInt64(fields, "status", "observedGeneration")
	if err != nil || observed == object.GetGeneration() {
		return err
	}
	patch := fmt.Appendf(nil, `{"status":{"observedGeneration":%d}}`, object.GetGeneration())
	if err := r.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, patch)); err != nil {
		return err
	}
	ctrl.LoggerFrom(ctx).Info("Reconciled", "generation", object.GetGeneration())
	return nil
}

// around varies a duration by up to a quarter either way, so that work does not move in lockstep.
func around(mean time.Duration) time.Duration {
	return wait.Jitter(mean*3/4, 2.0/3)
}
