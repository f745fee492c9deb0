package embedded

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/prune"
)

// pruner returns a prune service under the folder's retention, as changed by the
// settings that are stated. With save, the changes are stored.
func (f *folder) pruner(ctx context.Context, save bool) (*prune.Service, error) {
	path := filepath.Join(f.dir, retentionFile)
	inFile, err := readRetention(path)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w; remove it, and state retain_days and unsent_hours", path, err)
	}
	retention, err := f.Records.Retention(ctx, f.Settings.Stated, inFile, save)
	if err == nil && save {
		err = os.RemoveAll(path)
	}
	if err != nil {
		return nil, err
	}
	if err := retention.Check(); err != nil {
		f.Log.ErrorContext(ctx, "retention is unknown", "error", err)
	}
	f.Log.InfoContext(ctx, "retention", "settings", retention)
	pruner := &prune.Service{Deps: f.Deps}
	pruner.Records = f.Records.Under(retention)
	return pruner, nil
}

// readRetention reads the file in which format version 1 kept the settings.
func readRetention(path string) (ledger.Retention, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return ledger.Retention{}, nil
	}
	var variables map[string]string
	if err == nil {
		err = json.Unmarshal(data, &variables)
	}
	settings, invalid := config.Load(func(name string) string { return variables[name] })
	return settings.Stated, errors.Join(err, invalid)
}
