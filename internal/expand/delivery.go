package expand

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/parts"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/wire"
)

// linked answers with a URL for each object. It reads only those whose hashes
// the caller doubts.
func (c *call) linked(ctx context.Context, plan *policy.Plan, doubted []string) (wire.Expansion, []byte, error) {
	signer, err := c.Objects.Signer(ctx)
	if err != nil {
		return wire.Expansion{}, nil, err
	}
	doubted = slices.Sorted(slices.Values(doubted))
	suspects := map[string]fileObject{}
	expansion := parts.Build(plan, func(id string, object media.Object) string {
		key := c.key(id, object)
		if _, found := slices.BinarySearch(doubted, object.SHA256); found {
			suspects[key] = fileObject{id, object}
		}
		return signer.Download(key, store.OpaqueType, "attachment")
	})
	if err := c.dropLost(ctx, suspects); err != nil {
		return expansion, nil, err
	}
	answer, err := expansion.AppendJSON(nil)
	if err == nil {
		answer, err = c.returnable(ctx, answer)
	}
	return expansion, answer, err
}

// inline makes the linked answer, with keys for URLs, and fills it in as a
// client would.
func (c *call) inline(ctx context.Context, plan *policy.Plan) (expansion wire.Expansion, answer []byte, err error) {
	objects := map[string]fileObject{}
	expansion = parts.Build(plan, func(id string, object media.Object) string {
		key := c.key(id, object)
		objects[key] = fileObject{id, object}
		return key
	})
	fetch := func(ctx context.Context, blob wire.Blob) ([]byte, error) {
		return store.ReadVerified(ctx, c.Objects, blob.URL, objects[blob.URL].Object)
	}
	if contentSize(expansion) > int64(c.largestAnswer) {
		answer, err = c.storeInline(ctx, &expansion, fetch)
	} else if answer, err = expansion.AppendInlineJSON(ctx, nil, fetch); err == nil {
		answer, err = c.returnable(ctx, answer)
	}
	if errors.Is(err, store.ErrNoObject) {
		// Find all the lost objects now, or each would cost another try at the whole
		// answer.
		err = cmp.Or(c.dropLost(ctx, objects), err)
	}
	return expansion, answer, err
}

// contentSize is the least that the blobs add to an answer.
func contentSize(expansion wire.Expansion) (size int64) {
	for _, blob := range expansion.Blobs {
		each := blob.Size
		if blob.Encoding == wire.EncodingBase64 {
			each += each / 3
		}
		size += each * int64(len(blob.Pointers))
	}
	return size
}
