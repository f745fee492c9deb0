package sandbox_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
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

// misbehave does what the request says, once it has read its input.
func misbehave(request []byte, input *io.SectionReader) ([][]byte, error) {
	verb, marker, _ := strings.Cut(string(request), " ")
	if verb == "panic-at-start" {
		panic("on purpose")
	}
	data, _ := sandbox.ReadAll(input)
	// A request that names a file goes wrong only the first time.
	if marker != "" && os.Mkdir(marker, 0o700) != nil {
		verb = ""
	}
	switch verb {
	case "loop":
		for { //nolint:staticcheck,revive // it is meant to spin
		}
	case "work":
		for start := sandbox.CPUTime(); sandbox.CPUTime()-start < 400*time.Millisecond; { //nolint:revive // likewise
		}
	case "sleep":
		time.Sleep(time.Hour)
	case "hoard":
		for {
			hoard = append(hoard, make([]byte, 64<<20))
		}
	case "panic":
		panic(string(data))
	case "fail":
		return nil, fmt.Errorf("no engine for %q", data)
	case "spend":
		return [][]byte{data}, sandbox.ErrSpent
	case "term", "kill":
		_ = syscall.Kill(os.Getpid(), map[string]syscall.Signal{"term": syscall.SIGTERM, "kill": syscall.SIGKILL}[verb])
		time.Sleep(time.Hour)
	case "describe":
		fmt.Println("noise from a library")
		return [][]byte{[]byte(strconv.Itoa(os.Getpid())), []byte(strings.Join(os.Environ(), " "))}, nil
	}
	return [][]byte{data}, nil
}

func blamesInput(err error) bool {
	return errors.Is(err, sandbox.ErrCrashed) || errors.Is(err, sandbox.ErrMemory) || errors.Is(err, sandbox.ErrTimeout)
}

const secret = "the file's own words"

func newPool(t *testing.T, timeout time.Duration) *sandbox.Pool {
	pool := sandbox.NewPool(sandbox.Options{Children: 1, Memory: 512 << 20, Timeout: func(int64) time.Duration { return timeout }})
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

func TestASpentChildAnswersAndIsReplaced(t *testing.T) {
	pool := newPool(t, time.Minute)
	first, _ := describe(t, pool)
	reply, err := pool.Do(t.Context(), []byte("spend"), input([]byte("last")))
	if second, _ := describe(t, pool); err != nil || len(reply) != 1 || string(reply[0]) != "last" || first == second {
		t.Errorf("child %d gave %q and %v, and was followed by %d", first, reply, err, second)
	}
}

func TestInputArrivesWhole(t *testing.T) {
	data := bytes.Repeat([]byte("0123456789a"), 400_000)
	reply, err := newPool(t, time.Minute).Do(t.Context(), nil, input(data))
	if err != nil || !bytes.Equal(reply[0], data) {
		t.Errorf("the input came back changed (error: %v)", err)
	}
}

// A file takes another way through the pipe than bytes in memory do.
func TestAPartOfAFileArrivesWhole(t *testing.T) {
	data, path := bytes.Repeat([]byte("0123456789a"), 400_000), filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	pool, size := newPool(t, time.Minute), int64(len(data))
	if reply, err := pool.Do(t.Context(), nil, io.NewSectionReader(file, 5, size-8)); err != nil || !bytes.Equal(reply[0], data[5:size-3]) {
		t.Errorf("the input came back changed (error: %v)", err)
	}
	if _, err := pool.Do(t.Context(), nil, io.NewSectionReader(file, 0, size+1)); !errors.Is(err, io.EOF) || blamesInput(err) {
		t.Errorf("a file that has shrunk gives %v", err)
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
			_, err := pool.Do(t.Context(), []byte(request), input([]byte(secret)))
			if !blamesInput(err) && request == "loop" && strings.Contains(fmt.Sprint(err), "kept waiting") {
				t.Skip("the machine is too busy to give the job its CPU time")
			}
			if !errors.Is(err, want) || strings.Contains(err.Error(), secret) {
				t.Fatalf("got %v, want %v", err, want)
			}
			if request == "panic" && !strings.Contains(err.Error(), "sandbox/sandbox_test.go:") {
				t.Errorf("%q does not say where", err)
			}
			if after, _ := describe(t, pool); after == before || syscall.Kill(before, 0) == nil {
				t.Errorf("child %d is still there", before)
			}
		})
	}
}

func TestWhatGoesWrongOnceIsTriedAgain(t *testing.T) {
	for _, verb := range []string{"term", "kill", "panic"} {
		request := verb + " " + filepath.Join(t.TempDir(), "once")
		if reply, err := newPool(t, time.Minute).Do(t.Context(), []byte(request), input([]byte(secret))); err != nil || string(reply[0]) != secret {
			t.Errorf("%s in a child's first job gives %v", verb, err)
		}
	}
}

func TestAnInputIsNotBlamedForItsChild(t *testing.T) {
	for request, cause := range map[string]string{
		"term": "terminated", "kill": "killed", "panic-at-start": "before it read", "fail": "no engine for",
	} {
		pool := newPool(t, time.Minute)
		before, _ := describe(t, pool)
		_, err := pool.Do(t.Context(), []byte(request), input([]byte(secret)))
		if message := fmt.Sprint(err); blamesInput(err) || !strings.Contains(message, cause) || strings.Contains(message, "own words") {
			t.Errorf("%s gives %v, want a plain error with %q", request, err, cause)
		}
		if after, _ := describe(t, pool); after == before {
			t.Errorf("the child is used again after %s", request)
		}
	}
}

func TestAnInputIsNotBlamedForASmallFunction(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux caps memory")
	}
	t.Setenv("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "512")
	_, err := newPool(t, time.Minute).Do(t.Context(), []byte("hoard"), input([]byte(secret)))
	if blamesInput(err) || !strings.Contains(fmt.Sprint(err), "memory_mb") {
		t.Errorf("running out of memory gives %v", err)
	}
}

func TestOnlyAJobsOwnCPUTimeCountsAgainstIt(t *testing.T) {
	pool := newPool(t, time.Second)
	for range 3 {
		if _, err := pool.Do(t.Context(), []byte("work"), input(nil)); blamesInput(err) {
			t.Fatal(err)
		}
	}
	if _, err := pool.Do(t.Context(), []byte("sleep"), input([]byte(secret))); err == nil || blamesInput(err) {
		t.Errorf("a job that only waits gives %v", err)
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
