package manager

import (
	"errors"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
)

// throttle delivers one resource's lists and watches slowly, as an overloaded API server would.
type throttle struct {
	resource       string
	bytesPerSecond int
}

func (t *throttle) set(value string) error {
	resource, speed, _ := strings.Cut(value, "=")
	bytesPerSecond, err := strconv.Atoi(speed)
	if resource == "" || err != nil || bytesPerSecond <= 0 {
		return errors.New("expected resource=bytes")
	}
	*t = throttle{resource, bytesPerSecond}
	return nil
}

func (t throttle) wrap(next http.RoundTripper) http.RoundTripper {
	return throttledTransport{t, next}
}

type throttledTransport struct {
	throttle
	next http.RoundTripper
}

func (t throttledTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err == nil && path.Base(request.URL.Path) == t.resource {
		response.Body = slowBody{response.Body, t.bytesPerSecond}
	}
	return response, err
}

type slowBody struct {
	io.ReadCloser
	bytesPerSecond int
}

func (b slowBody) Read(buffer []byte) (int, error) {
	read, err := b.ReadCloser.Read(buffer[:min(len(buffer), b.bytesPerSecond/10+1)])
	time.Sleep(time.Duration(read) * time.Second / time.Duration(b.bytesPerSecond))
	return read, err
}
