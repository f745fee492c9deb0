package embedded

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/attache/attache/internal/config"
)

// rememberRetention notes the settings that decide what is deleted.
func rememberRetention(dir string, settings config.Settings) error {
	data, err := json.Marshal(map[string]string{
		config.EnvName("retain_days"):  strconv.Itoa(settings.RetainDays),
		config.EnvName("unsent_hours"): strconv.Itoa(int(settings.UnsentLife.Hours())),
	})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, retentionFile), data, 0o600)
}

// WithRetention completes getenv with the retention that a data folder was last
// served with, so that pruning it with no settings deletes nothing early.
func WithRetention(dir string, getenv func(string) string) (func(string) string, error) {
	var remembered map[string]string
	data, err := os.ReadFile(filepath.Join(dir, retentionFile))
	if err == nil {
		err = json.Unmarshal(data, &remembered)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return func(name string) string { return cmp.Or(getenv(name), remembered[name]) }, nil
}
