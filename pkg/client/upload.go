package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// RejectedError says that a file itself was refused, whether at once or when
// its bytes were read. Its message names the file and the cause, and is written
// for the person who attached it.
type RejectedError wire.FileError

func (e *RejectedError) Error() string { return e.Message }

func asRejection(err error) error {
	if problem, ok := errors.AsType[*wire.Problem](err); ok {
		switch code := media.Code(problem.Code); code {
		case media.EmptyFile, media.TooLarge, media.UnsupportedMedia, media.QuotaExceeded:
			return &RejectedError{Code: code, Message: problem.Detail}
		}
	}
	return err
}

// UploadOptions are all optional. Those other than Progress mean what they do
// in a [wire.CreateRequest].
type UploadOptions struct {
	Conversation string
	Model        string
	Fallbacks    []string
	RetainDays   *int
	Encoding     string
	Library      bool
	// Progress is told how many bytes have been sent, which goes down when a
	// transfer starts over. It is never called after Upload returns.
	Progress func(sent, total int64)
}

// largestPlain is the size above which a file goes in parts.
const largestPlain = 32_000_000

// Upload stores the rest of r as a file, and waits until it is ready. Bytes that
// this user has already are not sent again. A refused file's record comes back
// with a [*RejectedError], and has no id if it was refused at once.
//
// After any other error, call it again with the same file and options: it resumes from the
// bytes that have arrived, and stores nothing twice.
//
// A file, or any other io.ReaderAt that can seek, keeps its position. Any other
// reader is consumed, and is first copied to a temporary file.
func (c *Client) Upload(ctx context.Context, name string, r io.Reader, options UploadOptions) (wire.Attachment, error) {
	content, err := openContent(ctx, r)
	if err != nil {
		return wire.Attachment{}, fmt.Errorf("reading %s: %w", name, err)
	}
	defer content.close()
	progress := &progress{report: options.Progress, total: content.Size()}
	defer progress.stop()

	req := wire.CreateRequest{
		Name: name, Size: content.Size(), SHA256: content.sha256, Conversation: options.Conversation,
		Model: options.Model, Fallbacks: options.Fallbacks, RetainDays: options.RetainDays, Encoding: options.Encoding,
		Library: options.Library, Resumable: content.Size() > largestPlain,
	}
	var end func(resumable bool)
	req.RequestID, end = c.unfinished.begin(uploadKey(c.base, c.user, req))
	file, err := c.upload(ctx, req, content.SectionReader, progress)
	_, rejected := errors.AsType[*RejectedError](err)
	end(err != nil && !rejected)
	return file, err
}

func (c *Client) upload(ctx context.Context, req wire.CreateRequest, content *io.SectionReader, progress *progress) (wire.Attachment, error) {
	file, err := c.Create(ctx, req)
	if err == nil && file.Error != nil && file.Error.Code == media.UploadMissing {
		c.abandon(ctx, file.ID) // an earlier try, which the service has given up
		file, err = c.Create(ctx, req)
	}
	if rejected, ok := errors.AsType[*RejectedError](err); ok {
		return wire.Attachment{Status: wire.Rejected, Name: req.Name, Size: req.Size, Error: (*wire.FileError)(rejected)}, err
	}
	switch {
	case err != nil:
		return wire.Attachment{}, err
	case file.PartSize > 0:
		// These attempts last some minutes: enough for a server to restart, or a network to come back.
		c = c.withAttempts(3 * c.attempts)
		err = transfer{c, content, progress}.inParts(ctx, file.ID)
	case file.Upload != nil:
		err = transfer{c, content, progress}.whole(ctx, req, file)
	}
	if err != nil {
		return wire.Attachment{}, fmt.Errorf("uploading %s: %w", req.Name, err)
	}
	progress.from(req.Size)(0)
	return c.Wait(ctx, file.ID, append([]string{req.Model}, req.Fallbacks...)...)
}

// abandon frees the quota of a file that never arrived. If that fails too, the
// record is pruned with the other unsent files.
func (c *Client) abandon(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_ = c.Delete(ctx, id)
}
