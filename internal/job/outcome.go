package job

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
)

// ReadOutcome returns a task's stored outcome, or nil if there is none.
func ReadOutcome(ctx context.Context, objects store.Objects, key string) (*media.Rendered, error) {
	data, err := store.ReadObject(ctx, objects, key)
	if errors.Is(err, store.ErrNoObject) {
		return nil, nil
	}
	var outcome media.Rendered
	if err == nil && json.Unmarshal(data, &outcome) != nil {
		outcome = LostOutcome()
	}
	return &outcome, err
}

// LostOutcome is the outcome of a task whose file is no longer stored.
func LostOutcome() media.Rendered {
	return media.Rendered{Refusal: media.Refuse(media.UploadMissing, "%s", wording.Lost.Clause)}
}
