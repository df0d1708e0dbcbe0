// Command webapp is a small web application. It has a controller's probe paths but never calls Kubernetes.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	address := flag.String("listen", ":8080", "Where to listen.")
	flag.Parse()

	routes := http.NewServeMux()
	routes.Handle("GET /{$}", text("Welcome to the shop."))
	routes.Handle("GET /healthz", text("ok"))
	routes.Handle("GET /readyz", text("ok"))
	server := &http.Server{Addr: *address, Handler: routes, ReadHeaderTimeout: 5 * time.Second}

	stopping, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	context.AfterFunc(stopping, func() { _ = server.Close() })

	log.Printf("listening on %s", *address)
	if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		log.Fatal(err)
	}
}

func text(body string) http.HandlerFunc {
	return func(response http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(response, body)
	}
}
