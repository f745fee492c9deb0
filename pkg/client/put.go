package client

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/pkg/wire"
)

const (
	// parallelParts also bounds the bytes that a dropped connection wastes.
	parallelParts = 3
	// longestStall ends a transfer over a connection that died silently.
	longestStall = 90 * time.Second
)

var (
	errStalled   = brokenTransfer{errors.New("the transfer stalled")}
	errNotStored = brokenTransfer{errors.New("the bucket did not keep the bytes")}
)

// transfer takes one file's bytes to the bucket.
type transfer struct {
	client   *Client
	content  *io.SectionReader
	progress *progress
}

// whole sends a file in one request. Before each repeat it calls Create again, which renews
// the URL, or shows that the bytes arrived and only the response was lost.
func (t transfer) whole(ctx context.Context, req wire.CreateRequest, file wire.Attachment) error {
	c := t.client
	var announcing error
	err := c.retry(ctx, func(bool) error {
		failure := t.put(ctx, *file.Upload, t.content, t.progress.from(0))
		if failure == nil {
			return nil
		}
		if ctx.Err() != nil {
			announcing = failure
			return failure
		}
		var again wire.Attachment
		switch again, announcing = c.withAttempts(1).Create(ctx, req); {
		case announcing != nil:
		case again.ID != file.ID: // it was deleted meanwhile
			c.abandon(ctx, again.ID)
			return wire.NewProblem(http.StatusNotFound, wire.CodeNotFound, "the attachment was deleted")
		case again.Upload == nil:
			return nil
		default:
			file = again
		}
		return failure
	})
	if err != nil && (announcing == nil || !t.progress.reachedEnd()) {
		c.abandon(ctx, file.ID) // it is known not to have arrived
	}
	return err
}

// inParts sends the missing parts of a file until none is left. The count of
// failed tries starts over whenever a part has arrived.
func (t transfer) inParts(ctx context.Context, id string) error {
	for missing := math.MaxInt; missing > 0; {
		before := missing
		err := t.client.retry(ctx, func(bool) error {
			parts, err := t.client.withAttempts(1).Parts(ctx, id)
			if err != nil {
				return err
			}
			missing = len(parts)
			if err = t.putParts(ctx, parts); missing < before && (err == nil || isTransient(err)) {
				return nil
			}
			return cmp.Or[error](err, errNotStored)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// putParts starts no more parts after a failure, but lets those in progress finish.
func (t transfer) putParts(ctx context.Context, parts []wire.Part) error {
	stored := t.content.Size()
	for _, part := range parts {
		stored -= part.Size
	}
	count := t.progress.from(stored)
	group, unbroken := errgroup.WithContext(ctx)
	group.SetLimit(parallelParts)
	for _, part := range parts {
		group.Go(func() error {
			if unbroken.Err() != nil {
				return unbroken.Err()
			}
			target := wire.Upload{Method: http.MethodPut, URL: part.URL, Headers: part.Headers}
			return t.put(ctx, target, io.NewSectionReader(t.content, part.Offset, part.Size), count)
		})
	}
	return group.Wait()
}

// put makes one try at storing some bytes.
func (t transfer) put(ctx context.Context, target wire.Upload, bytes *io.SectionReader, count func(int)) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stall := time.AfterFunc(longestStall, func() { stop(errStalled) })
	defer stall.Stop()
	var offset int64
	body := readerFunc(func(p []byte) (int, error) {
		n, err := bytes.ReadAt(p, offset)
		if offset += int64(n); err != nil && offset < bytes.Size() {
			stop(errors.Join(errors.New("the file can no longer be read"), err))
		}
		stall.Reset(longestStall)
		count(n)
		return n, err
	})
	req, err := http.NewRequestWithContext(ctx, target.Method, target.URL, body)
	if err != nil {
		return err
	}
	req.ContentLength = bytes.Size()
	for name, value := range target.Headers {
		req.Header.Set(name, value)
	}
	_, err = t.client.send(req)
	problem, answered := errors.AsType[*wire.Problem](err)
	switch {
	case err == nil || answered && problem.Status == http.StatusPreconditionFailed: // an earlier try arrived
		return nil
	case answered && !isTransient(err):
		// The URL may have expired, or outlived the credentials that signed it or the
		// upload that it names. A new URL mends each of these.
		return brokenTransfer{err}
	}
	return cmp.Or(context.Cause(ctx), err)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// progress protects the caller's callback from concurrent calls by parallel parts, and from
// late calls by net/http, which may read a body after its request has failed.
type progress struct {
	mu     sync.Mutex
	report func(sent, total int64)
	total  int64
	// tries numbers the current try, so that late reports from earlier tries are
	// ignored.
	tries   int
	sentAll bool
}

// from starts an attempt with sent bytes already stored, and returns the function that counts
// further bytes.
func (p *progress) from(sent int64) func(more int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tries++
	try := p.tries
	return func(more int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		sent += int64(more)
		p.sentAll = p.sentAll || sent == p.total
		if try == p.tries && p.report != nil {
			p.report(sent, p.total)
		}
	}
}

// reachedEnd reports whether any try has sent the last byte.
func (p *progress) reachedEnd() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.sentAll
}

// stop ends the reports.
func (p *progress) stop() { p.from(0) }
