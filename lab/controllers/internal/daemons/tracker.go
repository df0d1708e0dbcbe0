package daemons

import (
	"context"
	"sync"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

type daemon struct {
	pod  *corev1.Pod
	node *corev1.Node
}

// Tracker learns which daemon pod serves each node.
type Tracker struct {
	api           kubernetes.Interface
	log           logr.Logger
	namespace     string
	consumerFirst bool
	queue         chan daemon

	consumer sync.Once
	mutex    sync.Mutex
	synced   bool
}

// Sync queues the daemon pods that exist. Once it has succeeded, it does nothing.
// Unless the consumer starts first, one pod more than the queue holds blocks it for ever.
func (t *Tracker) Sync(ctx context.Context) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.synced {
		return nil
	}
	if t.consumerFirst {
		t.startConsumer()
	}
	if err := t.queueExisting(ctx); err != nil {
		return err
	}
	t.startConsumer()
	t.synced = true
	t.log.Info("Found the daemon of each node")
	return nil
}

func (t *Tracker) queueExisting(ctx context.Context) error {
	t.log.Info("Looking for daemon pods", "namespace", t.namespace)
	pods, err := t.api.CoreV1().Pods(t.namespace).List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName!="})
	if err != nil {
		return err
	}
	for i := range pods.Items {
		pod := &pods.Items[i]
		node, err := t.api.CoreV1().Nodes().Get(ctx, pod.Spec.NodeName, metav1.GetOptions{})
		if err != nil {
			return err
		}
		t.queue <- daemon{pod, node}
	}
	return nil
}

func (t *Tracker) startConsumer() {
	t.consumer.Do(func() { go t.consume() })
}

func (t *Tracker) consume() {
	for next := range t.queue {
		t.log.V(2).Info("Recorded daemon", "node", next.node.Name, "address", next.pod.Status.PodIP)
	}
}
