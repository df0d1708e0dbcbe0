// Package logging puts one of the common logging libraries behind logr.
package logging

import (
	"errors"
	"flag"
	"log/slog"
	"os"

	"github.com/bombsimon/logrusr/v4"
	"github.com/go-logr/logr"
	"github.com/sirupsen/logrus"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
)

var formats = map[string]func(*zap.Options) logr.Logger{
	// Development mode is what a scaffold ships with.
	"zap-console": func(flags *zap.Options) logr.Logger { return zap.New(zap.UseFlagOptions(flags), zap.UseDevMode(true)) },
	"zap-json":    func(flags *zap.Options) logr.Logger { return zap.New(zap.UseFlagOptions(flags)) },
	"klog":        func(*zap.Options) logr.Logger { return klog.Background() },
	"slog":        func(*zap.Options) logr.Logger { return logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, nil)) },
	"logrus":      func(*zap.Options) logr.Logger { return logrusr.New(logrus.New()) },
}

// Options holds the logging flags.
type Options struct {
	format string
	zap    zap.Options
}

// BindFlags adds --log-format and the scaffold's --zap-* flags.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	o.format = "zap-console"
	o.zap.BindFlags(flags)
	flags.Func("log-format", "zap-console (default), zap-json, klog, slog or logrus.", func(value string) error {
		if formats[value] == nil {
			return errors.New("unknown log format")
		}
		o.format = value
		return nil
	})
}

// Logger builds the chosen logger. As in a scaffold, klog is not redirected, so encodings can mix.
func (o *Options) Logger() logr.Logger {
	return formats[o.format](&o.zap)
}
