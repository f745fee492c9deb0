//go:build aws

package stacktest_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/attache/attache/infra/stacktest"
)

// BenchmarkColdStart times what Lambda reports as Init Duration: from starting
// the program until it asks for its first event. Each function takes turns with
// the minimal one, and the medians are compared.
func BenchmarkColdStart(b *testing.B) {
	minimal := filepath.Join(b.TempDir(), "bootstrap")
	build := exec.Command("go", "build", "-tags=lambda.norpc", "-ldflags=-s -w", "-o", minimal, "./testdata/minimal")
	build.Stderr = os.Stderr
	must(b, build.Run())

	stack := stacktest.Start(b, defaultAssembly)
	for _, name := range []string{"upload", "expand", "prune"} {
		b.Run(name, func(b *testing.B) {
			f := stack.Functions[name]
			var ours, theirs []float64
			for b.Loop() {
				ours = append(ours, initMillis(b, f.Command(f.Bootstrap())))
				theirs = append(theirs, initMillis(b, f.Command(minimal)))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "ms")
			b.ReportMetric(median(theirs), "minimal-ms")
			b.ReportMetric(median(ours)/median(theirs), "ratio")
		})
	}
}

func initMillis(b *testing.B, cmd *exec.Cmd) float64 {
	asked := make(chan time.Time, 1)
	runtimeAPI := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked <- time.Now()
		<-r.Context().Done()
	}))
	defer runtimeAPI.Close()
	cmd.Env = append(cmd.Env, "AWS_LAMBDA_RUNTIME_API="+runtimeAPI.Listener.Addr().String())

	started := time.Now()
	must(b, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	select {
	case at := <-asked:
		return at.Sub(started).Seconds() * 1000
	case <-time.After(10 * time.Second):
		b.Fatalf("%s never asked for an event", cmd)
		return 0
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
