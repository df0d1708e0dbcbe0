package detector

import (
	"context"
	"io"
	"net"
	"net/url"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
)

const localAddress = "127.0.0.1:6443"

// throughLateForwarder returns a configuration that reaches the API server by a local port, which opens
// after the delay. To this one client, the shared API server is still coming up.
func throughLateForwarder(ctx context.Context, config *rest.Config, delay time.Duration) (*rest.Config, error) {
	server, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	time.AfterFunc(delay, func() {
		if err := forward(ctx, server.Host); ctx.Err() == nil {
			klog.ErrorS(err, "Forwarder failed")
		}
	})
	local := rest.CopyConfig(config)
	local.Host = "https://" + localAddress
	local.ServerName = server.Hostname()
	return local, nil
}

func forward(ctx context.Context, server string) error {
	listener, err := net.Listen("tcp", localAddress)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for {
		client, err := listener.Accept()
		if err != nil {
			return err
		}
		go relay(client, server)
	}
}

func relay(client net.Conn, server string) {
	defer client.Close()
	upstream, err := net.Dial("tcp", server)
	if err != nil {
		return
	}
	go func() {
		defer upstream.Close()
		_, _ = io.Copy(upstream, client)
	}()
	_, _ = io.Copy(client, upstream)
}
