package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/internal/attachments"
	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/embedded"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/prepare"
	"github.com/attache/attache/internal/process"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/charset"
	"github.com/attache/attache/pkg/wire"
)

func newPrepare() *cobra.Command {
	var out, encoding string
	cmd := &cobra.Command{
		Use:   "prepare FILE...",
		Short: "Prepare files as the service would, with no storage",
		Long: `Prepare files as the service would, with no storage.

Each file gets a line of JSON: its record, and the paths of its model copy and
its text. Those are written to --out, or else to a new temporary folder.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error { return prepareFiles(cmd, paths, out, encoding) },
	}
	cmd.Flags().StringVar(&out, "out", "", "the `folder` for model copies and texts")
	addEncodingFlag(cmd, &encoding)
	_ = cmd.MarkFlagDirname("out")
	return cmd
}

type preparedFile struct {
	wire.Attachment
	Sidecars struct {
		Model string `json:"model,omitempty"`
		Text  string `json:"text,omitempty"`
	} `json:"sidecars"`
}

type preparer struct {
	sandbox       *prepare.Sandbox
	out, encoding string
}

func prepareFiles(cmd *cobra.Command, paths []string, out, encoding string) error {
	if _, known := charset.Lookup(encoding); encoding != "" && !known {
		return usagef("--encoding: %q is not a supported encoding", encoding)
	}
	settings, err := config.Load(os.Getenv)
	if err != nil {
		return err
	}
	if out == "" {
		out, err = os.MkdirTemp("", "attache-")
	} else {
		err = os.MkdirAll(out, 0o777)
	}
	if err != nil {
		return err
	}
	p := preparer{prepare.New(prepare.Options{Limits: settings.Media, Children: filesAtOnce(), CacheDir: embedded.CacheDir(), ConverterURL: settings.ConverterURL}), out, encoding}
	defer p.sandbox.Close()

	var outcome error
	for prepared, err := range p.prepareAll(cmd.Context(), paths) {
		if err != nil {
			if cmd.Context().Err() != nil {
				return err
			}
			warn(cmd, "%v", err)
		} else if err := printJSON(cmd.OutOrStdout(), prepared); err != nil {
			return err
		}
		if prepared.Status != wire.Ready {
			outcome = errReported
		}
	}
	return outcome
}

// filesAtOnce is bounded, since each file may take a child with gigabytes.
func filesAtOnce() int { return min(runtime.GOMAXPROCS(0), 4) }

// prepareAll yields the files in order, while it works ahead on others.
func (p preparer) prepareAll(ctx context.Context, paths []string) iter.Seq2[preparedFile, error] {
	return func(yield func(preparedFile, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer cancel()

		results := make([]func() (preparedFile, error), len(paths))
		unclaimed := make(chan int, len(paths))
		for i, path := range paths {
			results[i] = sync.OnceValues(func() (preparedFile, error) { return p.prepare(ctx, path) })
			unclaimed <- i
		}
		close(unclaimed)
		for range filesAtOnce() {
			workers.Go(func() {
				for i := range unclaimed {
					_, _ = results[i]() // it is kept for the loop below
				}
			})
		}
		for _, result := range results {
			if !yield(result()) {
				return
			}
		}
	}
}

func (p preparer) prepare(ctx context.Context, path string) (preparedFile, error) {
	if err := ctx.Err(); err != nil {
		return preparedFile{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return preparedFile{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return preparedFile{}, err
	}
	if !info.Mode().IsRegular() {
		return preparedFile{}, fmt.Errorf("%s is not a regular file", path)
	}
	original := io.NewSectionReader(file, 0, info.Size())
	record := &ledger.File{Name: filepath.Base(path), Size: info.Size(), Status: wire.Ready}
	content, sidecars, err := p.decode(ctx, original)
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		record.Status, record.Refusal = wire.Rejected, refusal
		return preparedFile{Attachment: attachments.Describe(record)}, nil
	}
	if err != nil {
		return preparedFile{}, fmt.Errorf("%s: %w", path, err)
	}
	record.Content = content
	prepared := preparedFile{Attachment: attachments.Describe(record)}
	if model := content.Facts.Model; model != nil {
		extension := map[string]string{"image/jpeg": ".jpg", "image/png": ".png"}[model.MIME]
		prepared.Sidecars.Model, err = p.write(model.SHA256, extension, sidecars, original)
	}
	if text := content.Facts.Text; text != nil && err == nil {
		prepared.Sidecars.Text, err = p.write(text.Whole.SHA256, ".txt", sidecars, original)
	}
	if err != nil {
		return preparedFile{}, err
	}
	return prepared, nil
}

func (p preparer) decode(ctx context.Context, original *io.SectionReader) (*ledger.Content, map[string][]byte, error) {
	var (
		content  ledger.Content
		sidecars map[string][]byte
		group    errgroup.Group
	)
	group.Go(func() (err error) {
		content.SHA256, err = process.Hash(io.NewSectionReader(original.Outer()))
		return err
	})
	group.Go(func() (err error) {
		content.Facts, sidecars, err = p.sandbox.Prepare(ctx, original, p.encoding)
		return err
	})
	err := group.Wait()
	return &content, sidecars, err
}

// write names a sidecar by its hash, so that it never replaces another file.
func (p preparer) write(sha, extension string, sidecars map[string][]byte, original *io.SectionReader) (string, error) {
	var data io.Reader = io.NewSectionReader(original.Outer()) // which serves as it is, unless a sidecar was made
	if sidecar, made := sidecars[sha]; made {
		data = bytes.NewReader(sidecar)
	}
	path := filepath.Join(p.out, sha[:16]+extension)
	// The file is not truncated first: an earlier line of output may name it, and a
	// program may already be reading it.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return "", err
	}
	size, err := io.Copy(file, data)
	if err == nil {
		err = file.Truncate(size)
	}
	return path, errors.Join(err, file.Close())
}
