package sandbox_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/attache/attache/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(func([]string) sandbox.Handler { return misbehave })
	os.Exit(m.Run())
}

var hoard [][]byte

func misbehave(request []byte, input *io.SectionReader) [][]byte {
	switch string(request) {
	case "loop":
		time.Sleep(time.Hour)
	case "hoard":
		for {
			hoard = append(hoard, make([]byte, 64<<20))
		}
	case "panic":
		panic("on purpose")
	case "describe":
		fmt.Println("noise from a library")
		return [][]byte{[]byte(strconv.Itoa(os.Getpid())), []byte(strings.Join(os.Environ(), " "))}
	}
	data := make([]byte, input.Size())
	_, _ = input.ReadAt(data, 0)
	return [][]byte{data}
}

func newPool(t *testing.T, timeout time.Duration) *sandbox.Pool {
	pool := sandbox.NewPool(sandbox.Options{Children: 1, Memory: 512 << 20, Timeout: timeout})
	t.Cleanup(pool.Close)
	return pool
}

func input(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func describe(t *testing.T, pool *sandbox.Pool) (pid int, environment string) {
	t.Helper()
	reply, err := pool.Do(t.Context(), []byte("describe"), input(nil))
	if err != nil {
		t.Fatal(err)
	}
	pid, _ = strconv.Atoi(string(reply[0]))
	return pid, string(reply[1])
}

func TestChildHasNoEnvironmentAndIsReused(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", "dummy")
	pool := newPool(t, time.Minute)
	first, environment := describe(t, pool)
	if second, _ := describe(t, pool); environment != "" || first != second || first == os.Getpid() {
		t.Errorf("children %d and %d, with the environment %q", first, second, environment)
	}
}

func TestInputArrivesWhole(t *testing.T) {
	data := bytes.Repeat([]byte("0123456789a"), 400_000)
	reply, err := newPool(t, time.Minute).Do(t.Context(), nil, input(data))
	if err != nil || !bytes.Equal(reply[0], data) {
		t.Errorf("the input came back changed (error: %v)", err)
	}
}

func TestABadJobCostsOnlyItsChild(t *testing.T) {
	for request, want := range map[string]error{"loop": sandbox.ErrTimeout, "hoard": sandbox.ErrMemory, "panic": sandbox.ErrCrashed} {
		t.Run(request, func(t *testing.T) {
			if request == "hoard" && runtime.GOOS != "linux" {
				t.Skip("only Linux caps memory")
			}
			pool := newPool(t, 3*time.Second)
			before, _ := describe(t, pool)
			if _, err := pool.Do(t.Context(), []byte(request), input(nil)); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
			if after, _ := describe(t, pool); after == before || syscall.Kill(before, 0) == nil {
				t.Errorf("child %d is still there", before)
			}
		})
	}
}

func TestAJobIsNotBlamedForAChildThatDiedOrWasKeptWaiting(t *testing.T) {
	pool := newPool(t, 2*time.Second)
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		before, _ := describe(t, pool)
		if err := syscall.Kill(before, signal); err != nil {
			t.Fatal(err)
		}
		if after, _ := describe(t, pool); after == before {
			t.Errorf("child %d answered after %v", before, signal)
		}
	}
}

type failingReader struct{ error }

func (r failingReader) ReadAt([]byte, int64) (int, error) { return 0, r.error }

func TestAJobIsNotBlamedForItsCaller(t *testing.T) {
	pool, outage := newPool(t, time.Minute), errors.New("outage")
	if _, err := pool.Do(t.Context(), nil, io.NewSectionReader(failingReader{outage}, 0, 9)); !errors.Is(err, outage) {
		t.Errorf("a failed read gives %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := pool.Do(ctx, []byte("loop"), input(nil)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the caller's own deadline gives %v", err)
	}
}
