package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

const parallelUploads = 4

// codeUnreadable stands beside the service's refusal codes for a local file
// that could not be opened.
const codeUnreadable = "unreadable"

// source is something to upload.
type source struct {
	name string
	open func() (io.ReadCloser, error)
}

// fileSources resolves paths now, and opens each only when its turn comes.
func fileSources(paths []string) ([]source, error) {
	sources := make([]source, len(paths))
	for i, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		sources[i] = source{filepath.Base(absolute), func() (io.ReadCloser, error) {
			if info, err := os.Stat(absolute); err == nil && info.IsDir() {
				return nil, errors.New("it is a folder")
			}
			return os.Open(absolute)
		}}
	}
	return sources, nil
}

// uploadAll returns a record for each source, in order. A file that fails on its
// own has a record with an Error, and the others go on.
func uploadAll(cmd *cobra.Command, c *client.Client, sources []source, options client.UploadOptions) ([]wire.Attachment, error) {
	bars := newProgressBars(cmd.ErrOrStderr())
	group, ctx := errgroup.WithContext(cmd.Context())
	group.SetLimit(parallelUploads)
	files := make([]wire.Attachment, len(sources))
	for i, source := range sources {
		group.Go(func() (err error) {
			bar := bars.add(source.name)
			defer bar.remove()
			options := options
			options.Progress = bar.set
			files[i], err = uploadOne(ctx, c, source, options)
			return err
		})
	}
	return files, group.Wait()
}

func uploadOne(ctx context.Context, c *client.Client, source source, options client.UploadOptions) (wire.Attachment, error) {
	r, err := source.open()
	if err != nil {
		return wire.Attachment{Status: wire.Rejected, Name: source.name, Error: &wire.FileError{
			Code: codeUnreadable, Message: fmt.Sprintf("%s: %v", source.name, withoutPath(err)),
		}}, nil
	}
	defer r.Close()
	file, err := c.Upload(ctx, source.name, r, options)
	if _, rejected := errors.AsType[*client.RejectedError](err); rejected {
		err = nil
	}
	return file, err
}

func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

// reportRejections names each file that failed, and is errReported if any did.
func reportRejections(cmd *cobra.Command, files []wire.Attachment) (err error) {
	for _, file := range files {
		if file.Error != nil {
			warn(cmd, "%s", describeRejection(file.Error))
			err = errReported
		}
	}
	return err
}

func describeRejection(e *wire.FileError) string { return fmt.Sprintf("%s (%s)", e.Message, e.Code) }
