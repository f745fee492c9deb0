package store

import (
	"bytes"
	"context"
	"crypto/sha256"
)

// Checked puts a hash before data, for an object whose key holds no hash.
func Checked(data []byte) []byte {
	sum := sha256.Sum256(data)
	return append(sum[:], data...)
}

// ReadChecked returns the data of an object that Checked made. A damaged object gives
// ErrNoObject.
func ReadChecked(ctx context.Context, objects Objects, key string) ([]byte, error) {
	stored, err := ReadObject(ctx, objects, key)
	if err != nil {
		return nil, err
	}
	if data := stored[min(len(stored), sha256.Size):]; bytes.Equal(Checked(data), stored) {
		return data, nil
	}
	return nil, ErrNoObject
}
