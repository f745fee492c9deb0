package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

const (
	// LeaseLife is how long a run of process may prepare content before
	// another takes over.
	LeaseLife = 2 * time.Minute
	// maxAttempts is how many runs of process may die on a file before further tries must wait
	// for prune's Recheck.
	maxAttempts = 5
	// maxRecent bounds the list of files in a content record.
	maxRecent = 64
)

// Arrival says what to do about an original that has been stored.
type Arrival struct {
	// File is set if the file is waiting to be prepared.
	File *File
	// Stray says that the caller must delete the original, since no purge is certain to do so.
	Stray bool
}

// Arrive looks up an original by the id in its key.
func (tx *Tx) Arrive(id string) Arrival {
	f, b := tx.pending(id), load[Bundle](tx.view(), bundleKey(id))
	if b == nil {
		return Arrival{Stray: true}
	}
	// A purge in progress may have missed the original. But no purge starts while the upload
	// URL is valid, and deleting the original then would let that URL be used again.
	unwanted := !b.PurgeAt.IsZero() || b.Epoch != tx.epoch()
	return Arrival{File: f, Stray: unwanted && tx.now.Sub(cmp.Or(b.Renewed, b.Created)) > URLLife}
}

// pending returns a file that is still pending, or nil. It does not make the commit
// conditional on the file's conversation, since other uploads write to that record. A file
// that is prepared while its conversation is being deleted is removed with the other files.
func (tx *Tx) pending(id string) *File {
	if f := current[File](tx, fileKey(id)); f != nil && f.Status == wire.Pending && !tx.view().orphaned(f) {
		return f
	}
	return nil
}

// ClaimResult is the outcome of a Claim.
type ClaimResult int

// The results of a Claim.
const (
	// NothingToDo: the file is no longer pending, or its next try is later.
	NothingToDo ClaimResult = iota
	// LeasedByAnother: another run is preparing the same bytes.
	LeasedByAnother
	// Leased: the caller has the lease, and must call Finish, Reject or Yield.
	Leased
)

// Claim decides who prepares a file's bytes, so that it is done once. Leases
// taken before voidBefore belong to runs that are known to be dead.
func (tx *Tx) Claim(id, sha string, voidBefore time.Time, judge Judge) ClaimResult {
	s, f := current[shared](tx, tx.contentKey(sha)), tx.pending(id)
	switch {
	case f == nil:
		return NothingToDo
	case f.Pending.Encoding != "":
		return Leased // no other file waits for its result
	case s != nil && s.Content != nil:
		tx.adopt(f, s, judge)
		return NothingToDo
	case s != nil && tx.now.Sub(s.Lease.Taken) < LeaseLife && !s.Lease.Taken.Before(voidBefore):
		return LeasedByAnother
	case f.Pending.Attempts >= maxAttempts:
		return NothingToDo
	}
	f.Pending.Attempts++
	tx.put(fileKey(id), f)
	tx.put(tx.contentKey(sha), &shared{Lease: &lease{File: id, Taken: tx.now}})
	return Leased
}

// Yield gives a lease back after a failure that was not the file's fault.
func (tx *Tx) Yield(id, sha string) {
	if f := tx.pending(id); tx.dropLease(id, sha) && f != nil {
		f.Pending.Attempts--
		tx.put(fileKey(id), f)
	}
}

// Finish makes a file ready. Every object that facts name must exist by now.
func (tx *Tx) Finish(id, sha string, facts media.Facts, judge Judge) {
	tx.dropLease(id, sha)
	s, f := current[shared](tx, tx.contentKey(sha)), tx.pending(id)
	if f == nil {
		return
	}
	alone := f.Pending.Encoding != ""
	if s != nil && s.Content != nil && !alone {
		tx.adopt(f, s, judge)
		return
	}
	if refusal := judge(f, facts); refusal != nil {
		tx.reject(f, refusal)
		return
	}
	content := &Content{SHA256: sha, Bundle: id, Facts: facts}
	if shareable(facts) && !alone {
		tx.share(f, &shared{Content: content})
	} else {
		tx.ready(f, content)
	}
}

// Reject marks a pending file as rejected. The hash is empty if no lease was taken.
func (tx *Tx) Reject(id, sha string, refusal *media.Refusal) {
	if sha != "" {
		tx.dropLease(id, sha)
	}
	if f := tx.pending(id); f != nil {
		tx.reject(f, refusal)
	}
}

// shareable is false for an extraction that failed or ran out of time, so that
// uploading the file again tries again.
func shareable(facts media.Facts) bool {
	failed := func(w media.Warning) bool { return w.Code == media.WarnTextUnreadable }
	return !facts.OutOfTime && !slices.ContainsFunc(facts.Warnings, failed)
}

func (tx *Tx) dropLease(id, sha string) bool {
	s := current[shared](tx, tx.contentKey(sha))
	if s == nil || s.Lease == nil || s.Lease.File != id {
		return false
	}
	tx.delete(tx.contentKey(sha))
	return true
}

// adopt points an uploaded file at content that is already stored.
func (tx *Tx) adopt(f *File, s *shared, judge Judge) {
	if refusal := judge(f, s.Content.Facts); refusal != nil {
		tx.reject(f, refusal)
		return
	}
	tx.schedulePurge(f.ID)
	tx.share(f, s)
}

func (tx *Tx) share(f *File, s *shared) {
	s.Files++
	s.Recent = append(s.Recent[max(0, len(s.Recent)-maxRecent+1):], f.ID)
	tx.put(tx.contentKey(s.Content.SHA256), s)
	tx.ready(f, s.Content)
}

func (tx *Tx) ready(f *File, content *Content) {
	f.Status, f.Pending, f.Content = wire.Ready, nil, content
	tx.put(fileKey(f.ID), f)
}

func (tx *Tx) reject(f *File, refusal *media.Refusal) {
	tx.countDiscarded(f)
	tx.uncount(f)
	tx.schedulePurge(f.ID)
	f.Status, f.Pending, f.Refusal, f.Library = wire.Rejected, nil, refusal, false
	tx.put(fileKey(f.ID), f)
}

// releaseObjects schedules the purge of a file's bundle, unless other files share it.
func (tx *Tx) releaseObjects(f *File) {
	if f.Content == nil {
		if f.Status == wire.Pending {
			tx.schedulePurge(f.ID)
		}
		return
	}
	switch key, s := tx.sharing(f.Content); {
	case s == nil:
		tx.schedulePurge(f.Content.Bundle) // it was never shared
	case s.Files == 1:
		tx.delete(key)
		tx.schedulePurge(f.Content.Bundle)
	default:
		s.Files--
		s.Recent = slices.DeleteFunc(s.Recent, func(id string) bool { return id == f.ID })
		tx.put(key, s)
	}
}

// sharing finds the record that counts the files of some content, if it is
// shared. Each recipe has a record of its own for the same bytes.
func (tx *Tx) sharing(content *Content) (key string, s *shared) {
	for recipe := max(media.Recipe, content.Facts.Recipe); recipe >= 0; recipe-- {
		// A bundle that is not shared never will be, so the commit need not depend on a record
		// that does not match.
		key = tx.recipeKey(content.SHA256, recipe)
		if s = current[shared](tx.view(), key); s != nil && s.Content != nil && s.Content.Bundle == content.Bundle {
			return key, current[shared](tx, key)
		}
	}
	return "", nil
}

func (tx *Tx) schedulePurge(bundle string) { tx.schedulePurgeAsOf(bundle, tx.now) }

func (tx *Tx) schedulePurgeAsOf(bundle string, unreadable time.Time) {
	if b := load[Bundle](tx, bundleKey(bundle)); b != nil && b.PurgeAt.IsZero() {
		b.PurgeAt = unreadable.Add(Grace)
		tx.put(bundleKey(bundle), b)
	}
}
