package directory

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"

	"github.com/attache/attache/internal/store"
)

// Create implements store.Objects.
func (s *Store) Create(_ context.Context, key string, body store.Body) error {
	if err := checkKey(key); err != nil {
		return err
	}
	err := s.checkFree(key)
	if err == nil {
		err = s.receive(key, body, s.checkFree)
	}
	if err != nil && !errors.Is(err, store.ErrObjectExists) {
		return fmt.Errorf("create %s: %w", key, err)
	}
	// Sync even if the key is taken: the caller will rely on that object, and its writer
	// may not have synced it yet.
	if err := s.syncFolders(foldersOf(key)); err != nil {
		return fmt.Errorf("create %s: %w", key, err)
	}
	if err == nil {
		s.options.Created(key)
	}
	return err
}

// Copy implements store.Objects.
func (s *Store) Copy(_ context.Context, from, to string) error {
	file, info, err := s.open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := s.receive(to, store.Body{Size: info.Size, Open: func() io.ReadCloser { return file }}, checkKey); err != nil {
		return fmt.Errorf("copy %s: %w", from, err)
	}
	return s.syncFolders(foldersOf(to))
}

func (s *Store) checkFree(key string) error {
	_, err := os.Lstat(s.path(key))
	switch {
	case err == nil:
		return fmt.Errorf("create %s: %w", key, store.ErrObjectExists)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return err
}

// receive gives the bytes their name only once they are all on disk, and if
// check then allows it.
func (s *Store) receive(key string, body store.Body, check func(key string) error) error {
	file, err := os.CreateTemp(s.path(incoming), "")
	if err != nil {
		return err
	}
	stream := body.Open()
	defer stream.Close()
	if _, err = io.CopyN(file, stream, body.Size); err == nil {
		err = s.sync(file)
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = s.name(file.Name(), key, check)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

func (s *Store) name(temporary, key string, check func(key string) error) error {
	s.names.Lock()
	defer s.names.Unlock()
	if err := check(key); err != nil {
		return err
	}
	if err := os.MkdirAll(s.path(path.Dir(key)), 0o700); err != nil {
		return err
	}
	return os.Rename(temporary, s.path(key))
}

// Delete implements store.Objects. It is durable too, since the record that
// would find an object again is deleted next.
func (s *Store) Delete(_ context.Context, keys []string) error {
	changed := map[string]bool{}
	for _, key := range keys {
		if err := s.remove(key, changed); err != nil {
			return err
		}
	}
	return errors.Join(s.syncFolders(maps.Keys(changed)), s.checkPresent())
}

// remove also deletes the folders that it empties, since their names identify a user.
func (s *Store) remove(key string, changed map[string]bool) error {
	if err := checkKey(key); err != nil {
		return err
	}
	s.names.Lock()
	defer s.names.Unlock()
	if err := os.Remove(s.path(key)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for folder := range foldersOf(key) {
		changed[folder] = true
		if folder == "." || os.Remove(s.path(folder)) != nil {
			break
		}
	}
	return nil
}

// foldersOf yields the folders that lead to a key, from its own up to ".".
func foldersOf(key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := path.Dir(key); yield(folder) && folder != "."; {
			folder = path.Dir(folder)
		}
	}
}

// syncFolders makes names durable. Syncing a file covers only its bytes.
func (s *Store) syncFolders(folders iter.Seq[string]) error {
	for name := range folders {
		folder, err := os.Open(s.path(name))
		if err == nil {
			err = errors.Join(s.sync(folder), folder.Close())
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
