package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/attache/attache/internal/servetest"
)

// shell runs the real command in a folder of its own, with nothing of this
// machine's environment.
type shell struct {
	*testing.T
	dir, tmp string
	env      []string
}

type outcome struct {
	*testing.T
	stdout, stderr string
}

func newShell(t *testing.T) *shell {
	t.Parallel()
	s := &shell{T: t, dir: t.TempDir(), tmp: t.TempDir()}
	s.env = []string{"TMPDIR=" + s.tmp, "HOME=" + t.TempDir(), "AWS_EC2_METADATA_DISABLED=true"}
	return s
}

func (s *shell) withServer() *shell {
	server := servetest.Start(s.T, servetest.Options{})
	s.env = append(s.env, "ATTACHE_URL="+server.URL, "ATTACHE_API_KEY="+server.APIKey)
	return s
}

func (s *shell) write(name, content string) string {
	path := filepath.Join(s.dir, name)
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		s.Fatal(err)
	}
	return path
}

// run checks the exit status, and that no escape code and no temporary file came of it.
func (s *shell) run(status int, args ...string) outcome {
	s.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(s.Context(), servetest.Binary(s.T), args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.dir, s.env, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		s.Fatalf("attache %q: %v, want status %d\n%s", args, err, status, stderr.String())
	}
	if strings.ContainsAny(stdout.String()+stderr.String(), "\x1b\u009b\a") {
		s.Errorf("attache %q printed a control:\n%q\n%q", args, stdout.String(), stderr.String())
	}
	if left, _ := os.ReadDir(s.tmp); len(left) > 0 {
		s.Errorf("attache %q left %v", args, left)
	}
	return outcome{s.T, stdout.String(), stderr.String()}
}

func (o outcome) prints(wants ...string) outcome {
	o.Helper()
	wantIn(o.T, o.stdout, wants...)
	return o
}

func (o outcome) warns(wants ...string) outcome {
	o.Helper()
	wantIn(o.T, o.stderr, wants...)
	return o
}

func (o outcome) decode(v any) {
	o.Helper()
	if err := json.Unmarshal([]byte(o.stdout), v); err != nil {
		o.Fatalf("%v in %.500s", err, o.stdout)
	}
}

func wantIn(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.3000s", want, text)
		}
	}
}
