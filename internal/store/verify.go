package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"

	"github.com/attache/attache/pkg/media"
)

// largestHashed keeps a check within the time of an API call.
const largestHashed = 128 << 20

// Verify checks an object as CopyVerified does, and discards its bytes. A very large
// object is judged by its size alone.
func Verify(ctx context.Context, objects Objects, key string, want media.Object) (int64, error) {
	if want.Size <= largestHashed {
		return CopyVerified(ctx, io.Discard, objects, key, want)
	}
	info, err := objects.Stat(ctx, key)
	return info.Size, cmp.Or(err, checkSize(key, info.Size, want))
}

// CopyVerified writes an object to w, and returns its size, which want may leave out.
// An object that is cut short or altered fails with ErrNoObject, as if it were
// missing.
func CopyVerified(ctx context.Context, w io.Writer, objects Objects, key string, want media.Object) (int64, error) {
	return verified(ctx, objects, key, want, func(body io.Reader, size int64) error {
		_, err := io.CopyN(w, body, size)
		return err
	})
}

// ReadVerified is CopyVerified into memory.
func ReadVerified(ctx context.Context, objects Objects, key string, want media.Object) (data []byte, err error) {
	_, err = verified(ctx, objects, key, want, func(body io.Reader, size int64) error {
		data = make([]byte, size)
		_, err := io.ReadFull(body, data)
		return err
	})
	return data, err
}

// verified hashes an object while read takes all of it.
func verified(ctx context.Context, objects Objects, key string, want media.Object, read func(body io.Reader, size int64) error) (int64, error) {
	body, size, err := objects.Open(ctx, key, 0, 0)
	if err != nil {
		return 0, err
	}
	defer body.Close()
	if err := checkSize(key, size, want); err != nil {
		return 0, err
	}
	sum := sha256.New()
	if err := read(io.TeeReader(body, sum), size); err != nil {
		return 0, fmt.Errorf("read %s: %w", key, err) // the transfer broke, which says nothing of the object
	}
	if hex.EncodeToString(sum.Sum(nil)) != want.SHA256 {
		return 0, fmt.Errorf("%s has been altered: %w", key, ErrNoObject)
	}
	return size, nil
}

func checkSize(key string, size int64, want media.Object) error {
	if want.Size > 0 && size != want.Size {
		return fmt.Errorf("%s has %d bytes of %d: %w", key, size, want.Size, ErrNoObject)
	}
	return nil
}
