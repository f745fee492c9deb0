package store

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/pkg/media"
)

// parallelChecks bounds the outcomes that are checked at once, and the objects
// of each.
const parallelChecks = 8

// Damage lists a bundle's objects that are missing or have the wrong bytes.
type Damage struct {
	Original bool
	// Sidecars are hashes that the facts name.
	Sidecars []string
	// Renditions are keys to delete, so that their tasks are done again.
	Renditions []string
}

// Any reports whether there is something to mend.
func (d Damage) Any() bool { return d.Original || len(d.Sidecars)+len(d.Renditions) > 0 }

// Inspect reads all that is stored of some content, whose original has size bytes.
func Inspect(ctx context.Context, objects Objects, user ledger.UserID, content ledger.Content, size int64) (damage Damage, err error) {
	in := inspection{objects, Place{user, content.Bundle}, content.SHA256}
	_, err = Verify(ctx, objects, in.place.Original(), media.Object{SHA256: content.SHA256, Size: size})
	if damage.Original = errors.Is(err, ErrNoObject); err != nil && !damage.Original {
		return damage, err
	}
	facts, err := json.Marshal(content.Facts)
	if err != nil {
		return damage, err
	}
	if damage.Sidecars, err = in.lost(ctx, facts); err != nil {
		return damage, err
	}
	outcomes, err := objects.List(ctx, in.place.outcomes())
	if err != nil {
		return damage, err
	}
	damage.Renditions, err = collect(ctx, outcomes, in.spoiled)
	return damage, err
}

type inspection struct {
	objects  Objects
	place    Place
	original string
}

// spoiled returns what to delete of one rendition. A decoder that gave up gets another
// try, since the first release also stored that outcome after a kill or a timeout.
func (in inspection) spoiled(ctx context.Context, key string) (keys []string, err error) {
	data, err := ReadObject(ctx, in.objects, key)
	if errors.Is(err, ErrNoObject) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var outcome media.Rendered
	if json.Unmarshal(data, &outcome) != nil ||
		outcome.Refusal != nil && (outcome.Refusal.Code == media.Corrupt || outcome.Refusal.Code == media.TooLarge) {
		return []string{key}, nil
	}
	lost, err := in.lost(ctx, data)
	if len(lost) == 0 {
		return nil, err
	}
	for _, sha := range lost {
		keys = append(keys, in.place.Sidecars()+sha)
	}
	return append(keys, key), err
}

// lost returns the hashes of the sidecars that are missing or damaged, among those
// that some JSON names directly or through a list of contents.
func (in inspection) lost(ctx context.Context, document []byte) ([]string, error) {
	var tree any
	if err := json.Unmarshal(document, &tree); err != nil {
		return nil, err
	}
	named := map[string]namedObject{}
	findObjects("", tree, named)
	delete(named, in.original)
	return collect(ctx, slices.Sorted(maps.Keys(named)), func(ctx context.Context, sha string) ([]string, error) {
		key := in.place.Sidecars() + sha
		switch _, err := Verify(ctx, in.objects, key, named[sha].Object); {
		case errors.Is(err, ErrNoObject):
			return []string{sha}, nil
		case err != nil || named[sha].field != "contents":
			return nil, err
		}
		list, err := ReadObject(ctx, in.objects, key)
		if err != nil {
			return nil, err
		}
		return in.lost(ctx, list)
	})
}

type namedObject struct {
	media.Object
	field string
}

// findObjects knows a media.Object by its shape, so that a new view's objects
// cannot be overlooked.
func findObjects(field string, node any, found map[string]namedObject) {
	switch node := node.(type) {
	case []any:
		for _, element := range node {
			findObjects(field, element, found)
		}
	case map[string]any:
		if sha, _ := node["sha256"].(string); sha != "" {
			size, _ := node["size"].(float64)
			found[sha] = namedObject{media.Object{SHA256: sha, Size: int64(size)}, field}
		}
		for field, value := range node {
			findObjects(field, value, found)
		}
	}
}

// collect joins, in order, what check returns for each name.
func collect(ctx context.Context, names []string, check func(context.Context, string) ([]string, error)) ([]string, error) {
	results := make([][]string, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelChecks)
	for i, name := range names {
		group.Go(func() (err error) {
			results[i], err = check(ctx, name)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(results...), err
}
