package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// cost is what a piece of work took. For a command, CPU adds up its process and
// the children, and Peak is the resident bytes of the largest of them.
type cost struct {
	CPU, Wall time.Duration
	Peak      int64
}

// per divides the times among n files.
func (c cost) per(n int) cost {
	return cost{c.CPU / time.Duration(n), c.Wall / time.Duration(n), c.Peak}
}

// contender does the work once.
type contender func() cost

// race runs the contenders in turns, so that a busy moment hits them alike, and
// returns the medians of each. A first round, which fills caches, is not counted.
func race(rounds int, contenders ...contender) []cost {
	samples := make([][]cost, len(contenders))
	for range 1 + rounds {
		for i, work := range contenders {
			samples[i] = append(samples[i], work())
		}
	}
	medians := make([]cost, len(contenders))
	for i, all := range samples {
		medians[i] = cost{
			CPU:  median(all[1:], func(c cost) time.Duration { return c.CPU }),
			Wall: median(all[1:], func(c cost) time.Duration { return c.Wall }),
			Peak: median(all[1:], func(c cost) int64 { return c.Peak }),
		}
	}
	return medians
}

// timed measures wall time alone.
func timed(work func()) contender {
	return func() cost {
		start := time.Now()
		work()
		return cost{Wall: time.Since(start)}
	}
}

// command has none of the machine's settings, and can reach no AWS account.
func (b *bench) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + b.scratch,
		"AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy", "AWS_REGION=us-east-1",
		"AWS_ENDPOINT_URL=http://127.0.0.1:9", "AWS_EC2_METADATA_DISABLED=true",
	}
	return cmd
}

// prepare is one run of `attache prepare`. Its sidecars go to a new folder.
func (b *bench) prepare(paths ...string) contender {
	return func() cost {
		out := b.path("sidecars")
		check(os.RemoveAll(out))
		return b.metered("", append([]string{b.attache, "prepare", "--out", out}, paths...)...)
	}
}

const meterFlag = "--meter"

// metered runs a command from a new copy of this program. Linux starts a
// process's peak memory at that of its parent, and this one holds large inputs.
func (b *bench) metered(stdin string, args ...string) (c cost) {
	cmd := b.command(must(os.Executable()), append([]string{meterFlag}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), os.Stderr
	check(json.Unmarshal(must(cmd.Output()), &c))
	return c
}

// meterIfAsked is the other end of metered.
func meterIfAsked() {
	if len(os.Args) < 3 || os.Args[1] != meterFlag {
		return
	}
	cmd := exec.Command(os.Args[2], os.Args[3:]...)
	cmd.Stdin = os.Stdin
	start := time.Now()
	output, err := cmd.CombinedOutput()
	wall := time.Since(start)
	if err != nil {
		panic(fmt.Sprintf("%s: %v\n%s", cmd, err, output))
	}
	state := cmd.ProcessState
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		peak *= 1024
	}
	check(json.NewEncoder(os.Stdout).Encode(cost{state.UserTime() + state.SystemTime(), wall, peak}))
	os.Exit(0)
}
