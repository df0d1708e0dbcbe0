package startup

import (
	"context"
	"flag"
	"fmt"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// History stands for days of ordinary work: it buries the lines of the start under a long log.
type History struct {
	lines int
}

// BindFlags adds the flag.
func (h *History) BindFlags(flags *flag.FlagSet) {
	flags.IntVar(&h.lines, "log-history", 0, "Lines of routine work to log soon after the election.")
}

// Register has the manager write the lines.
func (h *History) Register(mgr manager.Manager) error {
	if h.lines == 0 {
		return nil
	}
	return mgr.Add(manager.RunnableFunc(func(context.Context) error {
		time.Sleep(5 * time.Second)
		for line := 0; line < h.lines; line++ {
			// Each message differs, or the logger would sample them.
			name := fmt.Sprintf("ingress-certificate-%06d", line)
			ctrl.Log.Info("Certificate "+name+" is up to date", "controller", "certificate",
				"controllerKind", "Certificate", "namespace", "storefront", "name", name,
				"reconcileID", fmt.Sprintf("7c1f0b52-93de-4a67-b1c8-%012d", line))
		}
		return nil
	}))
}
