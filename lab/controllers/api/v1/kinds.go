package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The libraries log a source by its Go type (*v1.Invoice), so each kind needs a type of its own.
type (
	Backup      struct{ Resource }
	Certificate struct{ Resource }
	Image       struct{ Resource }
	Invoice     struct{ Resource }
	Refund      struct{ Resource }
	Report      struct{ Resource }
	Route       struct{ Resource }
	SearchIndex struct{ Resource }
	Shipment    struct{ Resource }
	Tenant      struct{ Resource }
	Topic       struct{ Resource }
)

func (r *Backup) DeepCopyObject() runtime.Object      { return &Backup{r.clone()} }
func (r *Certificate) DeepCopyObject() runtime.Object { return &Certificate{r.clone()} }
func (r *Image) DeepCopyObject() runtime.Object       { return &Image{r.clone()} }
func (r *Invoice) DeepCopyObject() runtime.Object     { return &Invoice{r.clone()} }
func (r *Refund) DeepCopyObject() runtime.Object      { return &Refund{r.clone()} }
func (r *Report) DeepCopyObject() runtime.Object      { return &Report{r.clone()} }
func (r *Route) DeepCopyObject() runtime.Object       { return &Route{r.clone()} }
func (r *SearchIndex) DeepCopyObject() runtime.Object { return &SearchIndex{r.clone()} }
func (r *Shipment) DeepCopyObject() runtime.Object    { return &Shipment{r.clone()} }
func (r *Tenant) DeepCopyObject() runtime.Object      { return &Tenant{r.clone()} }
func (r *Topic) DeepCopyObject() runtime.Object       { return &Topic{r.clone()} }

// AddToScheme registers every kind under the given group and version.
func AddToScheme(scheme *runtime.Scheme, version schema.GroupVersion) {
	add[Backup](scheme, version, "Backup")
	add[Certificate](scheme, version, "Certificate")
	add[Image](scheme, version, "Image")
	add[Invoice](scheme, version, "Invoice")
	add[Refund](scheme, version, "Refund")
	add[Report](scheme, version, "Report")
	add[Route](scheme, version, "Route")
	add[SearchIndex](scheme, version, "SearchIndex")
	add[Shipment](scheme, version, "Shipment")
	add[Tenant](scheme, version, "Tenant")
	add[Topic](scheme, version, "Topic")
	metav1.AddToGroupVersion(scheme, version)
}

func add[T any, P pointerTo[T]](scheme *runtime.Scheme, version schema.GroupVersion, kind string) {
	scheme.AddKnownTypeWithName(version.WithKind(kind), P(new(T)))
	scheme.AddKnownTypeWithName(version.WithKind(kind+"List"), &List[T, P]{})
}
