// Package cli is the attache command: one file for each subcommand.
//
// A command writes its result to standard output and all else to standard
// error. It exits with 0, with 1 when it failed or a file was rejected, and
// with 2 when it was called wrongly.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/attache/attache/internal/heap"
	"github.com/attache/attache/pkg/wire"
)

// version is set by `make dist`.
var version string

// Main runs the command line and returns its exit status.
func Main(args []string) int {
	// Libraries allocate most of the usual 4 MB as they start.
	heap.DelayFirstCollection(16)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)

	root := newRoot()
	root.SetArgs(args)
	return execute(ctx, root)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "attache",
		Short:         "Attaché turns uploaded files into request parts that a model accepts",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("attache {{.Version}}\n")
	// pflag writes "[=true|false]" after every switch, which makes the flags' names hard
	// to see.
	cobra.AddTemplateFunc("plain", strings.NewReplacer("[=true|false]", "             ").Replace)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages |", ".FlagUsages | plain |"))
	addGroup(root, "On this machine:", newExpand(), newAsk(), newModels(), newProbe(), newPrepare(), newServe(), newPrune(), newDoctor())
	addGroup(root, "On the server at $"+envURL+":", newUpload(), newLs(), newUsage(), newRm(), newToken())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

func execute(ctx context.Context, root *cobra.Command) int {
	// Until a command's own code runs, any error is cobra's, about the arguments.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	case ctx.Err() != nil:
		return 130 // as a shell reports an interrupt
	case isClosedPipe(err):
		return 141 // as a shell reports SIGPIPE
	}
	fmt.Fprintln(root.ErrOrStderr(), "attache:", safeText(err.Error()))
	if !started || isMisuse(err) {
		fmt.Fprintf(root.ErrOrStderr(), "Run '%s --help' for usage.\n", cmd.CommandPath())
		return 2
	}
	return 1
}

// errReported ends a command with status 1 when it has already said why.
var errReported = errors.New("already reported")

// usageError ends a command with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// isMisuse says whether an error is the arguments' fault. The service checks
// those that it is passed, such as a model's name.
func isMisuse(err error) bool {
	_, misused := errors.AsType[usageError](err)
	problem, answered := errors.AsType[*wire.Problem](err)
	return misused || answered && problem.Code == wire.CodeInvalidRequest
}

func isClosedPipe(err error) bool {
	failed, ok := errors.AsType[*fs.PathError](err)
	return ok && errors.Is(failed.Err, syscall.EPIPE)
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
