// Package references queues the custom resources that name an object, whenever that object changes.
package references

import (
	"context"
	"flag"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
)

const indexName = "spec.configRef"

type referrer interface {
	client.Object
	ConfigRef() string
}

// Options says how the resources that name an object are found.
type Options struct {
	indexed  bool
	scanRate float64
}

// BindFlags adds the flags.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	flags.BoolVar(&o.indexed, "index-references", false, "Find referring resources by index, not by scanning all of them.")
	flags.Float64Var(&o.scanRate, "scan-rate", 40_000, "Resources that the CPU limit lets a handler read in a second.")
}

// Handler maps an object to the resources of the prototype's kind that name it. The list is of that kind.
func (o *Options) Handler(mgr ctrl.Manager, prototype client.Object, list client.ObjectList) (handler.EventHandler, error) {
	if o.indexed {
		err := mgr.GetFieldIndexer().IndexField(context.Background(), prototype, indexName, func(object client.Object) []string {
			return []string{object.(referrer).ConfigRef()}
		})
		if err != nil {
			return nil, err
		}
	}
	finder := &finder{reader: mgr.GetClient(), list: list, indexed: o.indexed, quota: quota{perSecond: o.scanRate}}
	return handler.EnqueueRequestsFromMapFunc(finder.referrersOf), nil
}

type finder struct {
	reader  client.Reader
	list    client.ObjectList
	indexed bool
	quota   quota
}

// Without the index, each call copies every resource out of the cache, so a start costs objects times resources.
func (f *finder) referrersOf(ctx context.Context, object client.Object) (requests []ctrl.Request) {
	options := []client.ListOption{client.InNamespace(object.GetNamespace())}
	if f.indexed {
		options = append(options, client.MatchingFields{indexName: object.GetName()})
	}
	list := f.list.DeepCopyObject().(client.ObjectList)
	err := f.reader.List(ctx, list, options...)
	if err == nil {
		err = meta.EachListItem(list, func(item runtime.Object) error {
			if resource := item.(referrer); resource.ConfigRef() == object.GetName() {
				requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(resource)})
			}
			return nil
		})
	}
	if err != nil && ctx.Err() == nil {
		ctrl.Log.Error(err, "Failed to find referring resources", "name", object.GetName())
	}
	f.quota.spend(ctx, meta.LenList(list))
	return requests
}
