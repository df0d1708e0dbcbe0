// Package detector checks its node at long intervals, and reports a problem as an Event.
package detector

import (
	"context"
	"flag"
	"os"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"
	"k8s.io/klog/v2"
)

// Agent reports through client-go's broadcaster, which retries a refused connection but not a denial.
type Agent struct {
	component   string
	required    string
	checkPeriod time.Duration
	retryPeriod time.Duration
	apiDelay    time.Duration
	waitForAPI  bool
}

// BindFlags adds the agent's flags.
func (a *Agent) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&a.component, "component", "detector", "The source of its events.")
	flags.StringVar(&a.required, "required-device", "/dev/watchdog", "The device that the node must have.")
	flags.DurationVar(&a.checkPeriod, "check-period", 6*time.Hour, "The time between checks.")
	flags.DurationVar(&a.retryPeriod, "retry-period", 10*time.Second, "The broadcaster's delay between tries.")
	flags.DurationVar(&a.apiDelay, "api-delay", 0, "How long the API server's local address refuses connections.")
	flags.BoolVar(&a.waitForAPI, "wait-for-api", false, "Hold the first check until events can be written.")
}

// Run checks at once, then once every period.
func (a *Agent) Run(ctx context.Context, config *rest.Config, node string) error {
	config, err := throughLateForwarder(ctx, config, a.apiDelay)
	if err != nil {
		return err
	}
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	klog.InfoS("Starting problem detector", "node", node, "apiServer", config.Host)
	if a.waitForAPI {
		if err := waitUntilAllowed(ctx, client); err != nil {
			return err
		}
	}

	broadcaster := record.NewBroadcaster(record.WithContext(ctx), record.WithSleepDuration(a.retryPeriod))
	broadcaster.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: client.CoreV1().Events("")})
	recorder := broadcaster.NewRecorder(scheme.Scheme, corev1.EventSource{Component: a.component, Host: node})
	subject := &corev1.ObjectReference{Kind: "Node", Name: node, UID: types.UID(node)}

	wait.UntilWithContext(ctx, func(context.Context) {
		if _, err := os.Stat(a.required); err != nil {
			klog.InfoS("Reporting a problem", "reason", "DeviceMissing", "device", a.required)
			recorder.Eventf(subject, corev1.EventTypeWarning, "DeviceMissing", "The node has no %s", a.required)
		}
	}, a.checkPeriod)
	return nil
}

// waitUntilAllowed returns once the API server answers, and says that this account may create events.
func waitUntilAllowed(ctx context.Context, client kubernetes.Interface) error {
	// A Node has no namespace, so its events go to the default one.
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: metav1.NamespaceDefault, Verb: "create", Resource: "events",
		},
	}}
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		answer, err := client.AuthorizationV1().SelfSubjectAccessReviews().Create(ctx, review, metav1.CreateOptions{})
		if err != nil {
			klog.InfoS("Waiting for the API server", "reason", err.Error())
			return false, nil
		}
		if !answer.Status.Allowed {
			klog.InfoS("Waiting for permission to create events")
		}
		return answer.Status.Allowed, nil
	})
}
