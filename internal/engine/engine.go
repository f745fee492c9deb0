// Package engine runs a program such as Tesseract or FFmpeg on a user's file.
//
// The program gets no environment but what its caller names, and caps on time and memory. On
// Linux it can also open no socket and, where the kernel has Landlock, no file but its own
// libraries and its input.
package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/attache/attache/internal/machine"
)

// FilePath is the name by which a program opens its Command's File.
const FilePath = "/dev/fd/3"

// patience is how many times its CPU time a run may last on a busy machine.
const patience = 5

// Command is one run of a program.
type Command struct {
	// Program is looked up on PATH.
	Program string
	Args    []string
	// Env is the whole environment.
	Env []string
	// Stdin, or File for a program that must seek, is the input.
	Stdin io.Reader
	File  *os.File
	// Stdout and Stderr may be nil. An error in writing to either ends the program.
	Stdout, Stderr io.Writer
	// Data lists the folders that the program may read, besides those of its libraries.
	Data []string
	// CPU and Memory are a minute and 1 GiB unless they are set.
	CPU    time.Duration
	Memory uint64
}

// Only these errors can be the input's fault.
var (
	// ErrGaveUp marks a program that exited with an error of its own, as it does
	// for an input that it cannot read.
	ErrGaveUp = errors.New("it gave up")
	// ErrTooSlow marks a program that used up its CPU time, which a busy machine does not cause.
	ErrTooSlow = errors.New("it used up its CPU time")
)

// Run returns when the program has ended. Its error never quotes the program's
// messages, which may quote the file.
func (c Command) Run(ctx context.Context) error {
	c.CPU, c.Memory = machine.Stretch(cmp.Or(c.CPU, time.Minute)), cmp.Or(c.Memory, 1<<30)
	ctx, cancel := context.WithTimeoutCause(ctx, patience*c.CPU, errors.New("it ran out of time"))
	defer cancel()
	cmd, err := c.launcher(ctx)
	if err == nil {
		err = cmd.Run()
	}
	if exit, ended := errors.AsType[*exec.ExitError](err); ended && ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if ended && exit.Exited() && !failedToStart(exit.ExitCode()) {
		err = fmt.Errorf("%w: %w", ErrGaveUp, err)
	} else if ended && exit.UserTime()+exit.SystemTime() >= c.CPU*9/10 { // the kernel's two counts differ a little
		err = ErrTooSlow
	}
	if err != nil {
		return fmt.Errorf("run %s: %w", c.Program, err)
	}
	return nil
}

// failedToStart recognises the exit statuses with which the launcher and the dynamic loader fail.
func failedToStart(status int) bool { return status == notLaunched || status == 127 }

// Output runs the program, and returns what it prints, up to most bytes.
func (c Command) Output(ctx context.Context, most int) ([]byte, error) {
	out := &cappedBuffer{most: most}
	c.Stdout = out
	err := c.Run(ctx)
	if out.overflowed {
		err = fmt.Errorf("run %s: %w", c.Program, errOverflow)
	}
	return out.kept.Bytes(), err
}

var errOverflow = errors.New("it prints too much")

type cappedBuffer struct {
	kept       bytes.Buffer
	most       int
	overflowed bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.overflowed = b.kept.Len()+len(p) > b.most; b.overflowed {
		return 0, errOverflow
	}
	return b.kept.Write(p)
}

// launcher starts this binary, which confines itself and then replaces itself with the program.
func (c Command) launcher(ctx context.Context) (*exec.Cmd, error) {
	self, selfErr := os.Executable()
	path, pathErr := exec.LookPath(c.Program)
	if err := errors.Join(selfErr, pathErr); err != nil {
		return nil, err
	}
	spec, err := json.Marshal(confinement{
		Seconds: uint64(max(c.CPU/time.Second, 1)), Memory: c.Memory, HasFile: c.File != nil,
		Readable: append(installation(path), c.Data...),
	})
	cmd := exec.CommandContext(ctx, self, append([]string{launchFlag, string(spec), path}, c.Args...)...)
	cmd.Env, cmd.Dir = append([]string{}, c.Env...), "/"
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	if c.File != nil {
		cmd.ExtraFiles = []*os.File{c.File}
	}
	// In its own group, so that Ctrl-C does not look like a crash, and so that a
	// wrapper's children end with it.
	if cmd.SysProcAttr = machine.OwnGroup(); cmd.SysProcAttr.Setpgid {
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	}
	cmd.WaitDelay = time.Second
	return cmd, err
}

// installation lists where a program and its libraries may lie: in the system's
// folders, or beside it, as conda, Homebrew and Lambda's layers have them.
func installation(path string) []string {
	folders := []string{
		"/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store",
		"/etc/ld.so.cache", "/sys/devices/system/cpu", "/dev/urandom",
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path // it will not start either
	}
	for _, program := range []string{path, target} {
		folders = append(folders, program)
		for _, beside := range []string{"bin", "lib", "lib64", "libexec", "Cellar"} {
			folders = append(folders, filepath.Join(program, "..", "..", beside))
		}
	}
	return folders
}

// Spool copies an input to a file that has no name, so that not even a crash
// leaves it behind. Closing the file frees its space.
func Spool(input io.Reader) (*os.File, error) {
	file, err := os.CreateTemp("", "attache-")
	if err != nil {
		return nil, err
	}
	if err = os.Remove(file.Name()); err == nil {
		_, err = io.Copy(file, input)
	}
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
