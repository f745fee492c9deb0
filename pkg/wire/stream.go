package wire

import (
	"context"
	"io"
	"slices"

	"github.com/segmentio/asm/base64"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

const (
	// readAhead is how many bytes of blobs a stream holds at once.
	readAhead = 16 << 20
	// base64Chunk is a multiple of 3, so that only the last chunk is padded.
	base64Chunk = 3 << 16
)

// WriteInlineJSON writes the bytes of AppendInlineJSON, in bounded memory: it holds 16 MiB of
// blobs, or a single larger one. So it calls fetch for every pointer, and not once for each
// hash.
func (e *Expansion) WriteInlineJSON(ctx context.Context, w io.Writer, fetch func(context.Context, Blob) ([]byte, error)) error {
	spans, err := e.inlineSpans()
	if err != nil {
		return err
	}
	var encoded []byte
	return fetchInOrder(ctx, spans, fetch, func(s span, data []byte) error {
		if _, err := w.Write(s.json); err != nil || len(data) == 0 {
			return err
		}
		step := len(data) // text is not cut, since that could split a character
		if s.blob.Encoding == EncodingBase64 {
			step = base64Chunk
		}
		for chunk := range slices.Chunk(data, step) {
			encoded = s.blob.appendEncoded(encoded[:0], chunk)
			if _, err := w.Write(encoded); err != nil {
				return err
			}
		}
		return nil
	})
}

// InlineSize is how many bytes WriteInlineJSON writes. It fetches only text,
// whose escapes have to be counted.
func (e *Expansion) InlineSize(ctx context.Context, fetch func(context.Context, Blob) ([]byte, error)) (int64, error) {
	spans, err := e.inlineSpans()
	if err != nil {
		return 0, err
	}
	var size int64
	var texts []span
	for _, s := range spans {
		switch size += int64(len(s.json)); {
		case s.blob == nil:
		case s.blob.Encoding == EncodingBase64:
			size += int64(base64.StdEncoding.EncodedLen(int(s.blob.Size)))
		default:
			texts = append(texts, s)
		}
	}
	var escaped []byte
	err = fetchInOrder(ctx, texts, fetch, func(_ span, text []byte) error {
		escaped = appendEscaped(escaped[:0], text)
		size += int64(len(escaped))
		return nil
	})
	return size, err
}

// fetchInOrder calls use for each span in order, with its blob's bytes, and meanwhile fetches
// the next blobs.
func fetchInOrder(ctx context.Context, spans []span, fetch func(context.Context, Blob) ([]byte, error), use func(span, []byte) error) error {
	room := semaphore.NewWeighted(readAhead)
	share := func(b *Blob) int64 { return min(max(b.Size, readAhead/parallelFetches), readAhead) }
	fetched := make([]chan []byte, len(spans))
	for i := range fetched {
		fetched[i] = make(chan []byte, 1)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for i, s := range spans {
			if s.blob == nil {
				close(fetched[i])
				continue
			}
			if err := room.Acquire(ctx, share(s.blob)); err != nil {
				return err
			}
			group.Go(func() error {
				data, err := fetch(ctx, *s.blob)
				if err == nil {
					fetched[i] <- data
				}
				return err
			})
		}
		return nil
	})
	group.Go(func() error {
		for i, s := range spans {
			select {
			case data := <-fetched[i]:
				if err := use(s, data); err != nil {
					return err
				}
			case <-ctx.Done():
				return ctx.Err()
			}
			if s.blob != nil {
				room.Release(share(s.blob))
			}
		}
		return nil
	})
	return group.Wait()
}
