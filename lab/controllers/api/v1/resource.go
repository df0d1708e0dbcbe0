// Package v1 holds the lab's custom resources. They share one shape and differ only in name.
package v1

import (
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Resource is the body of every kind.
type Resource struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   map[string]string `json:"spec,omitempty"`
	Status Status            `json:"status,omitempty"`
}

// Status records the last generation that was reconciled.
type Status struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
}

// ConfigRef names the object, in the same namespace, that holds this resource's settings.
func (r *Resource) ConfigRef() string {
	return r.Spec["configRef"]
}

func (r *Resource) clone() Resource {
	out := *r
	r.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Spec = maps.Clone(r.Spec)
	return out
}

type pointerTo[T any] interface {
	*T
	runtime.Object
}

// List is the list type of the kind T.
type List[T any, P pointerTo[T]] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []T `json:"items"`
}

// DeepCopyObject implements runtime.Object.
func (l *List[T, P]) DeepCopyObject() runtime.Object {
	out := &List[T, P]{TypeMeta: l.TypeMeta, Items: make([]T, len(l.Items))}
	l.ListMeta.DeepCopyInto(&out.ListMeta)
	for i := range l.Items {
		out.Items[i] = *P(&l.Items[i]).DeepCopyObject().(P)
	}
	return out
}
