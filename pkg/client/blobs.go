package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

var errWrongHash = errors.New("the bytes do not match their hash")

// fill puts the blobs into an answer. If some downloads are refused or damaged, it
// returns their hashes for the service to verify, and the answer must not be used.
// For a blob that the service has already verified, such a failure is an error.
func (c *Client) fill(ctx context.Context, req wire.ExpandRequest, expansion *wire.Expansion) (doubted []string, err error) {
	shared := slices.ContainsFunc(req.Refs, func(ref wire.Ref) bool { return ref.Owner != "" })
	var mu sync.Mutex
	err = expansion.Inline(ctx, func(ctx context.Context, blob wire.Blob) ([]byte, error) {
		sound := slices.Contains(req.Verify, blob.SHA256)
		data, err := c.fetchBlob(ctx, cacheKey{c.user, blob.SHA256, shared}, blob, sound)
		if sound || !errors.Is(err, errWrongHash) && !hasCode(err, CodeUnexpectedAnswer) {
			return data, err
		}
		mu.Lock()
		defer mu.Unlock()
		doubted = append(doubted, blob.SHA256)
		return nil, nil // continue, so that one more call verifies all the bad blobs
	})
	return doubted, err
}

// fetchBlob treats a wrong hash as a transfer error, and retries, if the service has verified
// that the object is sound.
func (c *Client) fetchBlob(ctx context.Context, key cacheKey, blob wire.Blob, sound bool) ([]byte, error) {
	if data, ok := c.cache.get(key); ok {
		return data, nil
	}
	data, err := c.download(ctx, blob.URL, func(data []byte) error {
		if media.NewObject(data, "").SHA256 == blob.SHA256 {
			return nil
		}
		err := fmt.Errorf("%w, %s", errWrongHash, blob.SHA256)
		if sound {
			return brokenTransfer{err}
		}
		return err
	})
	if err == nil {
		c.cache.put(key, data)
	}
	return data, err
}
