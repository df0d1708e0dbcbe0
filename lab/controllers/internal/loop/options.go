// Package loop sets up control loops whose kinds are chosen by flags.
package loop

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	v1 "whyz/lab/controllers/api/v1"
	"whyz/lab/controllers/internal/references"
)

var builtIn = map[string]client.Object{
	"ConfigMap":      &corev1.ConfigMap{},
	"Secret":         &corev1.Secret{},
	"Service":        &corev1.Service{},
	"ServiceAccount": &corev1.ServiceAccount{},
	"Pod":            &corev1.Pod{},
	"Deployment":     &appsv1.Deployment{},
	"StatefulSet":    &appsv1.StatefulSet{},
	"Job":            &batchv1.Job{},
}

// Spec is one control loop: the custom kind that it reconciles and the built-in kinds that it owns.
type Spec struct {
	Kind string
	Owns []client.Object
}

// Options holds the flags that describe the control loops.
type Options struct {
	Specs []Spec
	// Prepare, if set, precedes each reconcile.
	Prepare func(context.Context) error

	group      string
	workTime   time.Duration
	resync     time.Duration
	readOnly   bool
	referenced client.Object
	references references.Options
}

// BindFlags adds the flags.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.group, "api-group", "example.com", "API group of the custom resources.")
	flags.Func("reconcile", "A control loop, as Kind or Kind:OwnedKind,OwnedKind. Repeatable.", o.addSpec)
	flags.DurationVar(&o.workTime, "work-time", 50*time.Millisecond, "Mean time that one reconcile takes.")
	flags.DurationVar(&o.resync, "resync-period", 0, "Reconcile each resource again after this long; 0 never does.")
	flags.BoolVar(&o.readOnly, "read-only", false, "Write no status, which spares the API server when resources are many.")
	flags.Func("watch-referenced", "A built-in kind that resources name in spec.configRef.", o.setReferenced)
	o.references.BindFlags(flags)
}

func (o *Options) setReferenced(kind string) error {
	if o.referenced = builtIn[kind]; o.referenced == nil {
		return fmt.Errorf("cannot watch the kind %q", kind)
	}
	return nil
}

func (o *Options) addSpec(value string) error {
	kind, owned, _ := strings.Cut(value, ":")
	if kind == "" {
		return errors.New("the kind is empty")
	}
	spec := Spec{Kind: kind}
	for _, name := range strings.FieldsFunc(owned, func(r rune) bool { return r == ',' }) {
		object, known := builtIn[name]
		if !known {
			return fmt.Errorf("cannot own the kind %q", name)
		}
		spec.Owns = append(spec.Owns, object)
	}
	o.Specs = append(o.Specs, spec)
	return nil
}

func (o *Options) version() schema.GroupVersion {
	return schema.GroupVersion{Group: o.group, Version: "v1"}
}

// Scheme knows the built-in kinds and the lab's own.
func (o *Options) Scheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	v1.AddToScheme(scheme, o.version())
	return scheme
}

// Register adds one control loop to the manager.
func (o *Options) Register(mgr ctrl.Manager, spec Spec) error {
	prototype := newObject(mgr.GetScheme(), o.version().WithKind(spec.Kind))
	// Without the predicate, each status write would queue its resource a second time.
	loop := ctrl.NewControllerManagedBy(mgr).For(prototype, builder.WithPredicates(predicate.GenerationChangedPredicate{}))
	for _, owned := range spec.Owns {
		loop = loop.Owns(owned)
	}
	if o.referenced != nil {
		list, err := mgr.GetScheme().New(o.version().WithKind(spec.Kind + "List"))
		if err != nil {
			return err
		}
		referrers, err := o.references.Handler(mgr, prototype, list.(client.ObjectList))
		if err != nil {
			return err
		}
		loop = loop.Watches(o.referenced, referrers)
	}
	return loop.Complete(&Reconciler{
		Client:    mgr.GetClient(),
		Prototype: prototype,
		WorkTime:  o.workTime,
		Resync:    o.resync,
		ReadOnly:  o.readOnly,
		Prepare:   o.Prepare,
	})
}

// newObject falls back to unstructured for a kind that has no Go type.
func newObject(scheme *runtime.Scheme, kind schema.GroupVersionKind) client.Object {
	if typed, err := scheme.New(kind); err == nil {
		return typed.(client.Object)
	}
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return object
}
