package ledger

import (
	"errors"

	"github.com/attache/attache/pkg/media"
)

// Contents lists the user's shared content with this hash: one for each recipe that prepared it.
func (tx *Tx) Contents(sha string) (contents []Content) {
	for recipe := range media.Recipe + 1 {
		if s := current[shared](tx, tx.recipeKey(sha, recipe)); s != nil && s.Content != nil {
			contents = append(contents, *s.Content)
		}
	}
	return contents
}

// ReplaceFacts gives shared content, and the newest maxRecent of its files,
// facts whose objects are now in its bundle.
func (tx *Tx) ReplaceFacts(content Content, facts media.Facts) error {
	key, s := tx.sharing(&content)
	switch {
	case s == nil:
		return nil
	case !shareable(facts) && key == tx.contentKey(content.SHA256):
		// The new upload would share the damage, so it must be tried again.
		return errors.New("the file was not read to its end")
	case !shareable(facts):
		return nil
	}
	s.Content.Facts = facts
	tx.put(key, s)
	for _, id := range s.Recent {
		if f := current[File](tx, fileKey(id)); f != nil && f.Content != nil {
			f.Content = s.Content
			tx.put(fileKey(id), f)
		}
	}
	return nil
}
