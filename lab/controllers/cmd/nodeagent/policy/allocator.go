package policy

import (
	"context"
	"flag"
	"hash/crc32"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"k8s.io/klog/v2"
)

// allocator finds the node's router address: at once if it is reserved or saved, slowly if it is new.
type allocator struct {
	reservations string
	stateFile    string
	settleTime   time.Duration

	mutex   sync.Mutex
	address net.IP
}

type claim struct {
	address net.IP
	isNew   bool
}

func (a *allocator) bindFlags(flags *flag.FlagSet) {
	flags.StringVar(&a.reservations, "reservations", "/etc/reservations", "A folder of addresses, by node name.")
	flags.StringVar(&a.stateFile, "state-file", "/var/lib/agent/router", "Where the address outlasts a restart.")
	flags.DurationVar(&a.settleTime, "settle-time", 3*time.Second, "How long a new address stays tentative.")
}

// claim saves a new address before it is usable, so that a restart does not take a second one.
func (a *allocator) claim(node string) (claim, error) {
	for _, path := range []string{a.stateFile, filepath.Join(a.reservations, node)} {
		text, _ := os.ReadFile(path)
		if address := net.ParseIP(string(text)).To4(); address != nil {
			return claim{address: address}, nil
		}
	}
	address := net.IP{100, 64, byte(crc32.ChecksumIEEE([]byte(node))), 1}
	return claim{address: address, isNew: true}, os.WriteFile(a.stateFile, []byte(address.String()), 0o644)
}

func (a *allocator) allocate(ctx context.Context, claimed claim) {
	if claimed.isNew {
		klog.InfoS("No saved router address, allocating one", "address", claimed.address.String())
		select {
		case <-ctx.Done():
			return
		case <-time.After(a.settleTime):
		}
	}
	a.mutex.Lock()
	a.address = claimed.address
	a.mutex.Unlock()
	klog.InfoS("Router address is in use", "address", claimed.address.String())
}

// router is empty until allocate returns.
func (a *allocator) router() net.IP {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.address
}
