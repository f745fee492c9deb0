// Package directory is store.Objects on a folder, with one file for each key,
// and the HTTP handler that honours its signed URLs.
//
// An object is received under a temporary name and then renamed, so a key
// names a whole object or none. Only one process may have a folder open.
package directory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/attache/attache/internal/store"
)

// incoming holds what is being received. Its name is that of format version 1.
const incoming = ".sgwtmp"

// Options configure a Store.
type Options struct {
	// Secret signs URLs.
	Secret string
	// Created is called with the key of each new object.
	Created func(key string)
	Log     *slog.Logger
	// Silence is how long a transfer may stand still, by default a minute.
	Silence time.Duration
	// Temporary says that the folder ends with the process, so nothing is synced.
	Temporary bool
}

// Store implements store.Objects and http.Handler.
type Store struct {
	root    string
	options Options
	sync    func(*os.File) error
	// names is held while names are added or removed, so that a key is taken
	// once, and no folder is removed as empty just before it is filled.
	names   sync.Mutex
	uploads sync.Map // from a key, or a part's file, to *upload
	joins   singleflight.Group
}

// Open makes the folder if need be, and drops what a killed process was receiving.
func Open(root string, options Options) (*Store, error) {
	options.Silence = cmp.Or(options.Silence, time.Minute)
	s := &Store{root: filepath.Clean(root), options: options, sync: (*os.File).Sync}
	if options.Temporary {
		s.sync = func(*os.File) error { return nil }
	}
	if err := os.RemoveAll(s.path(incoming)); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(s.path(incoming), 0o700); err != nil {
		return nil, err
	}
	if err := s.dropJoined(); err != nil {
		return nil, err
	}
	// The root and its parent may both be new.
	return s, s.syncFolders(slices.Values([]string{"..", "../.."}))
}

func (s *Store) path(key string) string { return filepath.Join(s.root, filepath.FromSlash(key)) }

// checkKey keeps a key inside the folder, and out of incoming and unjoined.
func checkKey(key string) error {
	if !fs.ValidPath(key) || key[0] == '.' {
		return fmt.Errorf("%q is not a key", key)
	}
	return nil
}

// Stat implements store.Objects.
func (s *Store) Stat(_ context.Context, key string) (store.ObjectInfo, error) {
	file, info, err := s.open(key)
	if err != nil {
		return info, err
	}
	return info, file.Close()
}

// Open implements store.Objects.
func (s *Store) Open(_ context.Context, key string, offset, length int64) (io.ReadCloser, int64, error) {
	file, info, err := s.open(key)
	if err != nil {
		return nil, 0, err
	}
	if length == 0 {
		return file, info.Size, nil
	}
	length = max(0, min(length, info.Size-offset))
	return struct {
		io.Reader
		io.Closer
	}{io.NewSectionReader(file, offset, length), file}, length, nil
}

func (s *Store) open(key string) (*os.File, store.ObjectInfo, error) {
	if err := checkKey(key); err != nil {
		return nil, store.ObjectInfo{}, err
	}
	var file *os.File
	info, err := os.Stat(s.path(key))
	if err == nil && !info.IsDir() {
		if file, err = os.Open(s.path(key)); err == nil {
			return file, store.ObjectInfo{Size: info.Size(), Stored: info.ModTime()}, nil
		}
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = cmp.Or(s.checkPresent(), fmt.Errorf("open %s: %w", key, store.ErrNoObject))
	}
	return nil, store.ObjectInfo{}, err
}

// checkPresent fails if the whole folder was moved or unmounted. That is an outage,
// and not a missing object.
func (s *Store) checkPresent() error {
	_, err := os.Stat(s.root)
	return err
}

// List implements store.Objects.
func (s *Store) List(_ context.Context, prefix string) (keys []string, err error) {
	err = fs.WalkDir(os.DirFS(s.root), path.Dir(prefix), func(key string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return s.checkPresent()
		}
		if err == nil && !entry.IsDir() && strings.HasPrefix(key, prefix) && checkKey(key) == nil {
			keys = append(keys, key)
		}
		return err
	})
	return keys, err
}
