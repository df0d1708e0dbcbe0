// A sidecar with kube-rbac-proxy's flags and checks. The real one would add minutes to the lab's first build.
package main

import (
	"crypto/tls"
	"flag"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
)

func must[Value any](value Value, err error) Value {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	address := flag.String("secure-listen-address", "", "where to serve HTTPS")
	upstream := flag.String("upstream", "", "the URL that it guards")
	flag.Parse()

	config := must(rest.InClusterConfig())
	guard := must(filters.WithAuthenticationAndAuthorization(config, must(rest.HTTPClientFor(config))))
	certificate, key, err := cert.GenerateSelfSignedCertKey("localhost", nil, nil)
	server := http.Server{
		Addr:      *address,
		Handler:   must(guard(logr.Discard(), httputil.NewSingleHostReverseProxy(must(url.Parse(*upstream))))),
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair(must(certificate, err), key))}},
	}
	log.Fatal(server.ListenAndServeTLS("", ""))
}
