package client

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/attache/attache/pkg/wire"
)

// The service has long given up an upload that is this old.
const unfinishedLife = 7 * 24 * time.Hour

// unfinished keeps the request id of each upload that has not ended, so that the
// next try of the same file finds its record. Losing an id only means sending the
// file again, so a folder that cannot be written is no error.
type unfinished struct {
	// dir, if set, has a file for each upload, named by a hash.
	dir string

	mu      sync.Mutex
	uploads map[string]attempt
}

type attempt struct {
	requestID string
	// failed is zero while the upload runs.
	failed time.Time
}

// uploadKey leaves out the models, which may change between tries.
func uploadKey(base, user string, req wire.CreateRequest) string {
	req.Model, req.Fallbacks = "", nil
	described, _ := json.Marshal([]any{base, user, req}) // strings and numbers only
	sum := sha256.Sum256(described)
	return hex.EncodeToString(sum[:])
}

// begin returns the request id for an upload. Call end with whether a later try
// could resume the upload. Two uploads of the same file at once get different ids.
func (u *unfinished) begin(key string) (requestID string, end func(resumable bool)) {
	u.mu.Lock()
	defer u.mu.Unlock()
	earlier, known := u.uploads[key]
	if known && earlier.failed.IsZero() {
		return rand.Text(), func(bool) {}
	}
	if requestID = earlier.requestID; !known {
		requestID = u.recall(key)
	}
	u.uploads[key] = attempt{requestID: requestID}
	return requestID, func(resumable bool) {
		u.mu.Lock()
		defer u.mu.Unlock()
		if resumable {
			u.uploads[key] = attempt{requestID, time.Now()}
			u.forgetOld()
			return
		}
		if delete(u.uploads, key); u.dir != "" {
			_ = os.Remove(filepath.Join(u.dir, key))
		}
	}
}

// recall returns the id that an earlier process saved, or else saves a new id.
func (u *unfinished) recall(key string) string {
	id := rand.Text()
	if u.dir == "" {
		return id
	}
	path := filepath.Join(u.dir, key)
	if left, err := os.ReadFile(path); err == nil && len(left) == len(id) {
		return string(left)
	}
	if os.MkdirAll(u.dir, 0o700) == nil {
		_ = os.WriteFile(path, []byte(id), 0o600)
	}
	return id
}

func (u *unfinished) forgetOld() {
	for key, a := range u.uploads {
		if !a.failed.IsZero() && time.Since(a.failed) > unfinishedLife {
			delete(u.uploads, key)
		}
	}
	entries, _ := os.ReadDir(u.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if hash, _ := hex.DecodeString(entry.Name()); err == nil && len(hash) == sha256.Size && time.Since(info.ModTime()) > unfinishedLife {
			_ = os.Remove(filepath.Join(u.dir, entry.Name()))
		}
	}
}
