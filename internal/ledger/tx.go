package ledger

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Snapshot holds the records that have been read, by sort key. A nil value is
// a record that was found not to exist.
type Snapshot map[string][]byte

// Op is what a Change does.
type Op int

// A Check changes nothing: it says that the transition relied on the record.
const (
	Check Op = iota
	Put
	Delete
)

// Change is one write. It must be committed only if the record is still as the
// snapshot has it.
type Change struct {
	Op   Op
	Key  string
	Due  Due
	Data []byte
}

// Tx runs transitions against a snapshot.
//
// A record that the snapshot lacks reads as absent, and is listed by Missing.
// The caller then discards the result, reads those records, and runs the
// transition again on a new Tx. That keeps the rules free of I/O, and batches
// their reads.
type Tx struct {
	now   time.Time
	rules Rules
	seed  string
	ids   int
	*reads
	entries map[string]*entry
}

// reads is shared between a Tx and its views.
type reads struct {
	snapshot Snapshot
	missing  map[string]struct{}
	toReread []string
	err      error
}

type entry struct {
	op     Op
	record record // nil if absent
}

// Begin starts a transaction at the given time. New ids come from the seed,
// which must be random, and new for every commit that is tried: one that seemed
// to fail may have taken effect, and no id may be used twice.
func Begin(snapshot Snapshot, rules Rules, now time.Time, seed string) *Tx {
	return &Tx{
		now:     now.UTC(),
		rules:   rules,
		seed:    seed,
		reads:   &reads{snapshot: snapshot, missing: map[string]struct{}{}},
		entries: map[string]*entry{},
	}
}

// Missing lists the records to read before the result can be trusted.
func (tx *Tx) Missing() []string { return slices.Collect(maps.Keys(tx.missing)) }

// ToReread lists the records to read once more, when none is missing. If one has changed, the
// transition must run again: it drew a conclusion from records that were read at different
// times, and may be inconsistent.
func (tx *Tx) ToReread() []string { return tx.toReread }

// Err reports a record that could not be decoded.
func (tx *Tx) Err() error { return tx.err }

// Changes returns what to commit, or nothing if the transitions only read.
func (tx *Tx) Changes() ([]Change, error) {
	writes := false
	for _, e := range tx.entries {
		writes = writes || e.op != Check
	}
	if !writes {
		return nil, nil
	}
	changes := make([]Change, 0, len(tx.entries))
	for _, key := range slices.Sorted(maps.Keys(tx.entries)) {
		e := tx.entries[key]
		if key == userKey && e.op == Check {
			// Every transition reads the epoch, so as a condition it would make all of a user's
			// commits collide. Leaving it out is safe: what a commit writes just after an erasure
			// has the old epoch, so it cannot be read, and it is in the table before the sweep
			// begins.
			continue
		}
		change := Change{Op: e.op, Key: key}
		if u, ok := e.record.(*user); ok && u.Records == 0 && u.Discarded == nil && u.Worked == nil {
			change.Op = Delete
		}
		if change.Op == Put {
			data, err := json.Marshal(e.record)
			if err != nil {
				return nil, fmt.Errorf("encode record %s: %w", key, err)
			}
			change.Data, change.Due = data, e.record.due()
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// view reads the same snapshot, but adds no condition to the commit.
func (tx *Tx) view() *Tx {
	return &Tx{now: tx.now, rules: tx.rules, reads: tx.reads, entries: map[string]*entry{}}
}

// want asks for a record ahead of need, so that it joins this round of reads.
func (tx *Tx) want(key string) {
	if _, known := tx.snapshot[key]; !known {
		tx.missing[key] = struct{}{}
	}
}

// recordOf is a pointer to a record of type R.
type recordOf[R any] interface {
	*R
	record
}

// load returns a record of any epoch, or nil.
func load[R any, P recordOf[R]](tx *Tx, key string) P {
	e, seen := tx.entries[key]
	if !seen {
		tx.want(key)
		e = &entry{}
		tx.entries[key] = e
		if data := tx.snapshot[key]; data != nil {
			e.record = P(new(R))
			if err := decode(data, e.record); err != nil {
				tx.err, e.record = fmt.Errorf("record %s: %w", key, err), nil
			}
		}
	}
	r, _ := e.record.(P)
	return r
}

// current returns a record of the user's present epoch, or nil.
func current[R any, P recordOf[R]](tx *Tx, key string) P {
	epoch, r := tx.epoch(), load[R, P](tx, key)
	if r == nil || r.head().Epoch != epoch {
		return nil
	}
	return r
}

// put stores a record. A new one joins the present epoch.
func (tx *Tx) put(key string, r record) {
	h := r.head()
	h.Version = FormatVersion
	if h.Epoch == "" {
		h.Epoch = tx.epoch()
	}
	tx.want(key)
	tx.entries[key] = &entry{op: Put, record: r}
}

func (tx *Tx) delete(key string) {
	tx.want(key)
	tx.entries[key] = &entry{op: Delete}
}

// epoch is empty for a user who has nothing.
func (tx *Tx) epoch() string {
	if u := load[user](tx, userKey); u != nil {
		return u.Epoch
	}
	return ""
}

// account returns the user record for changing. The record is deleted at commit if all its
// counts are zero.
func (tx *Tx) account() *user {
	u := load[user](tx, userKey)
	if u == nil {
		u = &user{}
	}
	tx.put(userKey, u)
	return u
}

// enter begins an epoch if the user has none.
func (tx *Tx) enter() {
	if tx.epoch() == "" {
		tx.put(userKey, &user{Epoch: digest(10, tx.newID()), CountedTo: allCounted})
	}
}
