// Command operator is an ordinary controller-runtime operator whose kinds are chosen by flags.
// It starts in the order of a kubebuilder scaffold, so that what it emits is typical.
package main

import (
	"context"
	"flag"
	"os"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"

	"whyz/lab/controllers/internal/daemons"
	"whyz/lab/controllers/internal/logging"
	"whyz/lab/controllers/internal/loop"
	"whyz/lab/controllers/internal/manager"
	"whyz/lab/controllers/internal/readiness"
	"whyz/lab/controllers/internal/startup"
)

var setupLog = ctrl.Log.WithName("setup")

func main() {
	var (
		logs     logging.Options
		serving  manager.Options
		loops    loop.Options
		settings startup.Settings
		preload  startup.Preload
		history  startup.History
		checks   readiness.Options
		tracking daemons.Options
	)
	logs.BindFlags(flag.CommandLine)
	serving.BindFlags(flag.CommandLine)
	loops.BindFlags(flag.CommandLine)
	settings.BindFlags(flag.CommandLine)
	preload.BindFlags(flag.CommandLine)
	history.BindFlags(flag.CommandLine)
	checks.BindFlags(flag.CommandLine)
	tracking.BindFlags(flag.CommandLine)
	flag.Parse()
	ctrl.SetLogger(logs.Logger())

	preload.Run(setupLog)

	mgr, err := manager.New(serving, loops.Scheme())
	exitOn(err, "Failed to start manager")

	settings.Apply(setupLog)

	if tracking.Enabled() {
		tracker, err := tracking.NewTracker(mgr.GetConfig())
		exitOn(err, "Failed to create the daemon tracker")
		if tracking.InReconcile {
			loops.Prepare = tracker.Sync
		} else {
			exitOn(tracker.Sync(context.Background()), "Failed to find daemon pods")
		}
	}

	for _, spec := range loops.Specs {
		exitOn(loops.Register(mgr, spec), "Failed to create controller", "controller", spec.Kind)
	}

	exitOn(mgr.AddHealthzCheck("healthz", healthz.Ping), "Failed to set up health check")
	exitOn(mgr.AddReadyzCheck("readyz", healthz.Ping), "Failed to set up ready check")
	exitOn(checks.Register(mgr), "Failed to set up ready check")
	exitOn(history.Register(mgr), "Failed to set up the log history")

	setupLog.Info("Starting manager")
	exitOn(mgr.Start(ctrl.SetupSignalHandler()), "Failed to run manager")
}

func exitOn(err error, message string, keysAndValues ...any) {
	if err != nil {
		setupLog.Error(err, message, keysAndValues...)
		os.Exit(1)
	}
}
