//go:build aws

package cloudtest

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync"
	"testing"
	"time"
)

// Moto starts moto, which stands in for every service, and returns its URL.
func Moto(t testing.TB) string {
	address := FreeAddress()
	host, port, _ := net.SplitHostPort(address)
	if err := Serve(t, Command(t, Nowhere, "moto_server", "-H", host, "-p", port), address); err != nil {
		t.Fatal(err)
	}
	// moto corrupts transactions that overlap.
	var oneAtATime sync.Mutex
	moto := Proxy("http://" + address)
	return Listen(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Header.Get("X-Amz-Target"), "DynamoDB") {
			oneAtATime.Lock()
			defer oneAtATime.Unlock()
		}
		moto.ServeHTTP(w, r)
	})
}

// MinIO starts MinIO, an S3 that checks signatures, and returns its URL.
func MinIO(t testing.TB) string {
	address := FreeAddress()
	cmd := Command(t, Nowhere, "minio", "server", "--quiet", "--address", address, "--console-address", FreeAddress(), t.TempDir())
	cmd.Env = append(cmd.Env, "MINIO_ROOT_USER="+accessKey, "MINIO_ROOT_PASSWORD="+secretKey(), "MINIO_UPDATE=off", "MINIO_BROWSER=off")
	if err := Serve(t, cmd, address); err != nil {
		t.Fatal(err)
	}
	Eventually(t, "MinIO to be ready", func() bool {
		reply, err := http.Get("http://" + address + "/minio/health/cluster")
		return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
	})
	return "http://" + address
}

// Proxy forwards to an http:// endpoint with the Host header intact, since a
// signature covers it.
func Proxy(endpoint string) *httputil.ReverseProxy {
	return &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host, _ = strings.Cut(strings.TrimSuffix(endpoint, "/"), "://")
	}}
}

// Listen serves handler until the test ends, and returns its URL.
func Listen(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// Eventually waits for done, and ends the test if that takes a minute.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
