// Package bolt is the store.Table of the embedded server, in one bbolt file.
package bolt

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/attache/attache/internal/store"
)

// The file has two buckets. NUL separates parts, since no key contains one.
//
//	items  partition NUL sort                   -> version, due time, queue NUL data
//	due    queue NUL due time partition NUL sort -> nothing
//
// Versions and times are eight bytes, big-endian.
const (
	itemsBucket = "items"
	dueBucket   = "due"
)

// ErrInUse means that another process has the file open.
var ErrInUse = errors.New("another process is using it")

// Table implements store.Table.
type Table struct {
	db *bbolt.DB
}

// Open opens the file at path, or creates it.
func Open(path string) (*Table, error) {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{
		Timeout:        2 * time.Second,
		FreelistType:   bbolt.FreelistMapType,
		NoFreelistSync: true,
	})
	if errors.Is(err, bolterrors.ErrTimeout) {
		err = ErrInUse
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	err = db.Update(func(tx *bbolt.Tx) error {
		_, errItems := tx.CreateBucketIfNotExists([]byte(itemsBucket))
		_, errDue := tx.CreateBucketIfNotExists([]byte(dueBucket))
		return errors.Join(errItems, errDue)
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("set up %s: %w", path, err), db.Close())
	}
	return &Table{db}, nil
}

// StopSyncing is for a table that will be deleted when the process ends. It must
// be called before the table is used.
func (t *Table) StopSyncing() { t.db.NoSync, t.db.NoGrowSync = true, true }

// Close waits for transactions to end, and releases the file.
func (t *Table) Close() error { return t.db.Close() }

func (t *Table) view(ctx context.Context, bucket string, read func(*bbolt.Bucket)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return t.db.View(func(tx *bbolt.Tx) error {
		read(tx.Bucket([]byte(bucket)))
		return nil
	})
}

// Get implements store.Table.
func (t *Table) Get(ctx context.Context, keys []store.Key) (map[store.Key]store.Item, error) {
	found := make(map[store.Key]store.Item, len(keys))
	return found, t.view(ctx, itemsBucket, func(items *bbolt.Bucket) {
		for _, key := range keys {
			if value := items.Get(encodeKey(key)); value != nil {
				found[key] = decodeItem(key, value)
			}
		}
	})
}

// List implements store.Table.
func (t *Table) List(ctx context.Context, partition, prefix, after string, limit int) ([]store.Item, error) {
	var page []store.Item
	within := encodeKey(store.Key{Partition: partition, Sort: prefix})
	start := encodeKey(store.Key{Partition: partition, Sort: max(prefix, after+"\x00")})
	err := t.view(ctx, itemsBucket, func(items *bbolt.Bucket) {
		cursor := items.Cursor()
		for k, v := cursor.Seek(start); bytes.HasPrefix(k, within) && len(page) < limit; k, v = cursor.Next() {
			page = append(page, decodeItem(decodeKey(k), v))
		}
	})
	return page, err
}

// ListBack implements store.Table.
func (t *Table) ListBack(ctx context.Context, partition, prefix, before string, limit int) ([]store.Item, error) {
	var page []store.Item
	within := encodeKey(store.Key{Partition: partition, Sort: prefix})
	err := t.view(ctx, itemsBucket, func(items *bbolt.Bucket) {
		cursor := items.Cursor()
		back := cursor.Prev
		if k, _ := cursor.Seek(encodeKey(store.Key{Partition: partition, Sort: before})); k == nil {
			back = cursor.Last
		}
		for k, v := back(); bytes.HasPrefix(k, within) && len(page) < limit; k, v = cursor.Prev() {
			page = append(page, decodeItem(decodeKey(k), v))
		}
	})
	return page, err
}

// duePage bounds what one read transaction collects. None stays open while the
// caller works, because a commit that grows the file would wait for it.
const duePage = 256

// Due implements store.Table.
func (t *Table) Due(ctx context.Context, queue string, until time.Time) iter.Seq2[store.Key, error] {
	return func(yield func(store.Key, error) bool) {
		start := []byte(queue + "\x00")
		end := encodeDue(store.Due{Queue: queue, At: until.Add(time.Second)})
		for {
			var page []store.Key
			err := t.view(ctx, dueBucket, func(due *bbolt.Bucket) {
				cursor := due.Cursor()
				for k, _ := cursor.Seek(start); k != nil && bytes.Compare(k, end) < 0 && len(page) < duePage; k, _ = cursor.Next() {
					page = append(page, decodeKey(k[len(end):]))
					start = append(bytes.Clone(k), 0)
				}
			})
			if err != nil {
				yield(store.Key{}, err)
				return
			}
			for _, key := range page {
				if !yield(key, nil) {
					return
				}
			}
			if len(page) < duePage {
				return
			}
		}
	}
}

// Commit implements store.Table.
func (t *Table) Commit(ctx context.Context, writes []store.Write) error {
	if err := errors.Join(ctx.Err(), store.CheckWrites(writes)); err != nil {
		return err
	}
	return t.db.Update(func(tx *bbolt.Tx) error {
		for _, w := range writes {
			if err := apply(tx, w); err != nil {
				return err
			}
		}
		return nil
	})
}

func apply(tx *bbolt.Tx, w store.Write) error {
	items, due := tx.Bucket([]byte(itemsBucket)), tx.Bucket([]byte(dueBucket))
	key := encodeKey(w.Key)
	var old store.Item
	if value := items.Get(key); value != nil {
		old = decodeItem(w.Key, value)
	}
	if old.Version != w.Expect {
		return store.ErrConflict
	}
	if w.Op == store.Check {
		return nil
	}
	if old.Due.Queue != "" {
		if err := due.Delete(append(encodeDue(old.Due), key...)); err != nil {
			return err
		}
	}
	if w.Op == store.Delete {
		return items.Delete(key)
	}
	if w.Due.Queue != "" {
		if err := due.Put(append(encodeDue(w.Due), key...), nil); err != nil {
			return err
		}
	}
	return items.Put(key, encodeItem(uint64(tx.ID()), w))
}

func encodeKey(key store.Key) []byte { return []byte(key.Partition + "\x00" + key.Sort) }

func decodeKey(raw []byte) store.Key {
	partition, sort, _ := strings.Cut(string(raw), "\x00")
	return store.Key{Partition: partition, Sort: sort}
}

func encodeDue(due store.Due) []byte { return appendTime([]byte(due.Queue+"\x00"), due.At) }

// signBit, flipped, makes times before 1970 sort first.
const signBit = 1 << 63

func appendTime(dst []byte, at time.Time) []byte {
	return binary.BigEndian.AppendUint64(dst, uint64(at.Unix())^signBit)
}

func encodeItem(version uint64, w store.Write) []byte {
	value := appendTime(binary.BigEndian.AppendUint64(nil, version), w.Due.At)
	return append(append(value, w.Due.Queue+"\x00"...), w.Data...)
}

func decodeItem(key store.Key, value []byte) store.Item {
	queue, data, _ := bytes.Cut(value[16:], []byte{0})
	item := store.Item{Key: key, Version: strconv.FormatUint(binary.BigEndian.Uint64(value), 10), Data: bytes.Clone(data)}
	if len(queue) > 0 {
		item.Due = store.Due{Queue: string(queue), At: time.Unix(int64(binary.BigEndian.Uint64(value[8:])^signBit), 0).UTC()}
	}
	return item
}
