// Command nodeagent holds small per-node agents written on plain client-go, one for each subcommand.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"whyz/lab/controllers/cmd/nodeagent/detector"
	"whyz/lab/controllers/cmd/nodeagent/network"
	"whyz/lab/controllers/cmd/nodeagent/policy"
	"whyz/lab/controllers/cmd/nodeagent/proxy"
	"whyz/lab/controllers/internal/logging"
)

type agent interface {
	BindFlags(flags *flag.FlagSet)
	// Run returns when the context ends, or when the agent cannot go on.
	Run(ctx context.Context, config *rest.Config, node string) error
}

var agents = map[string]agent{
	"detector": &detector.Agent{},
	"network":  &network.Agent{},
	"policy":   &policy.Agent{},
	"proxy":    &proxy.Agent{},
}

func main() {
	if len(os.Args) < 2 || agents[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: nodeagent detector|network|policy|proxy [flags]")
		os.Exit(2)
	}
	chosen := agents[os.Args[1]]

	var logs logging.Options
	flags := flag.NewFlagSet(os.Args[1], flag.ExitOnError)
	logs.BindFlags(flags)
	chosen.BindFlags(flags)
	_ = flags.Parse(os.Args[2:])
	// client-go logs through klog, which would recurse if it were redirected to itself.
	if logger := logs.Logger(); logger != klog.Background() {
		klog.SetLoggerWithOptions(logger, klog.ContextualLogger(true))
	}

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	config, err := rest.InClusterConfig()
	if err == nil {
		err = chosen.Run(ctx, config, os.Getenv("NODE_NAME"))
	}
	if err != nil && ctx.Err() == nil {
		klog.ErrorS(err, "Agent failed")
		os.Exit(1)
	}
}
