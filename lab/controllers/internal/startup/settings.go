// Package startup is the application code that runs before the manager starts.
package startup

import (
	"flag"
	"strings"

	"github.com/go-logr/logr"
)

// Settings are optional flags whose handling is deliberately buggy: each can panic for real.
type Settings struct {
	quota    string
	upstream string
}

// BindFlags adds the flags.
func (s *Settings) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&s.quota, "tenant-quota", "", "One tenant's quota, as name=amount. Panics: the map is never made.")
	flags.StringVar(&s.upstream, "upstream", "", "Upstream service, as host:port. Panics without the port.")
}

// Apply reads the settings.
func (s *Settings) Apply(log logr.Logger) {
	if s.quota != "" {
		log.Info("Applying tenant quotas")
		var quotas quotaTable
		quotas.set(s.quota)
	}
	if s.upstream != "" {
		host, port := splitAddress(s.upstream)
		log.Info("Using upstream", "host", host, "port", port)
	}
}

type quotaTable struct {
	byTenant map[string]string
}

func (t *quotaTable) set(entry string) {
	tenant, amount, _ := strings.Cut(entry, "=")
	t.byTenant[tenant] = amount
}

func splitAddress(address string) (host, port string) {
	parts := strings.Split(address, ":")
	return parts[0], parts[1]
}
