package expand

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/wire"
)

// lambdaAnswer is Lambda's 6 MiB, less room for headers and their envelope.
const lambdaAnswer = 6<<20 - 64<<10

// fits measures an answer as API Gateway gets it: inside a JSON string, where
// escapes can double its size.
func fits(answer []byte, most int) bool {
	if len(answer) > most || 2*len(answer) <= most {
		return len(answer) <= most
	}
	count := func(s string) int { return bytes.Count(answer, []byte(s)) }
	return len(answer)+count(`"`)+count(`\`)+3*(count("\u2028")+count("\u2029")) <= most
}

// returnable gives an answer back, or stores it if it is too large to return.
func (c *call) returnable(ctx context.Context, answer []byte) ([]byte, error) {
	if fits(answer, c.largestAnswer) {
		return answer, nil
	}
	return c.store(ctx, sha256.Sum256(answer), store.Bytes(answer))
}

// storeInline streams an inline answer into the bucket.
func (c *call) storeInline(ctx context.Context, expansion *wire.Expansion, fetch func(context.Context, wire.Blob) ([]byte, error)) ([]byte, error) {
	// The linked form has the hash of every blob, so it identifies the inline answer.
	linked, err := expansion.AppendJSON(nil)
	if err != nil {
		return nil, err
	}
	size, err := expansion.InlineSize(ctx, fetch)
	if err != nil {
		return nil, err
	}
	// The store may take a failed body for an outage, and try again.
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	answer, err := c.store(ctx, sha256.Sum256(linked), store.Body{Size: size, Open: func() io.ReadCloser {
		r, w := io.Pipe()
		go func() {
			err := expansion.WriteInlineJSON(ctx, w, fetch)
			if errors.Is(err, store.ErrNoObject) {
				stop(err)
			}
			w.CloseWithError(err)
		}()
		return r
	}})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return answer, nil
}

// store puts an answer in the bucket unless it is there, under a record by which
// prune will purge it, and returns the answer that points to it.
func (c *call) store(ctx context.Context, fingerprint [sha256.Size]byte, body store.Body) ([]byte, error) {
	bundle, err := store.Update(ctx, c.Records, c.user, func(tx *ledger.Tx) (string, error) { return tx.KeepAnswer(fingerprint[:]), nil })
	if err != nil {
		return nil, err
	}
	place := store.Place{User: c.user, Bundle: bundle}
	info, err := c.Objects.Stat(ctx, place.Result())
	switch {
	case errors.Is(err, store.ErrNoObject):
		err = c.Objects.Create(ctx, place.Result(), body)
	case err == nil && info.Size != body.Size:
		// The stored answer is damaged. An object is never replaced, so use another key.
		return c.store(ctx, sha256.Sum256(fingerprint[:]), body)
	}
	// Whoever got to the key first wrote the same bytes.
	if err != nil && !errors.Is(err, store.ErrObjectExists) {
		return nil, err
	}
	signer, err := c.Objects.Signer(ctx)
	if err != nil {
		return nil, err
	}
	var stored bytes.Buffer
	encoder := json.NewEncoder(&stored)
	encoder.SetEscapeHTML(false) // so that the URL can be copied as it stands
	err = encoder.Encode(wire.StoredExpansion{ResultURL: signer.Download(place.Result(), "application/json", "attachment")})
	return stored.Bytes(), err
}
