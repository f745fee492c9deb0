package embedded

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/internal/ocr"
	"github.com/attache/attache/internal/prepare"
	"github.com/attache/attache/internal/process"
	"github.com/attache/attache/internal/prune"
	"github.com/attache/attache/internal/speech"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/internal/store/bolt"
	"github.com/attache/attache/internal/store/directory"
)

// What a data folder holds.
const (
	tableFile     = "table.db"
	objectsDir    = "objects"
	apiKeyFile    = "api-key"
	retentionFile = "retention.json"
	// urlKeyFile signs URLs, which therefore outlive a restart.
	urlKeyFile = "url-key"
)

// folder is the service on one data folder, without its HTTP server.
type folder struct {
	job.Deps
	dir     string
	table   *bolt.Table
	objects *directory.Store
	runner  *runner
	sandbox *prepare.Sandbox
}

func openFolder(options Options) (_ *folder, err error) {
	f := &folder{Settings: options.Settings, Gemini: options.Gemini, Observer: observe.New(slog.DiscardHandler)}
	if options.Logger != nil {
		f.Observer = observe.New(options.Logger.Handler())
	}
	if f.Catalogue, err = options.Settings.Catalogue(); err != nil {
		return nil, err
	}
	if f.dir, err = privateDir(options.Dir); err != nil {
		return nil, err
	}
	if f.table, err = bolt.Open(filepath.Join(f.dir, tableFile)); err != nil {
		return nil, err
	}
	if options.Temporary {
		f.table.StopSyncing()
	}
	cores := runtime.GOMAXPROCS(0)
	f.runner = newRunner(cores, f.Log)
	// With a child for each slot, a job never waits again in the sandbox, where users do
	// not take turns.
	f.sandbox = prepare.New(prepare.Options{Limits: f.Settings.Media, Children: cores + spareSlots, CacheDir: CacheDir(), ConverterURL: f.Settings.ConverterURL, Log: f.Log})
	urlKey, err := keptSecret(filepath.Join(f.dir, urlKeyFile))
	if err == nil {
		f.objects, err = directory.Open(filepath.Join(f.dir, objectsDir, "files"), directory.Options{Secret: urlKey, Created: f.objectCreated, Log: f.Log, Temporary: options.Temporary})
	}
	if err != nil {
		return nil, errors.Join(err, f.table.Close())
	}
	f.Records, f.Objects, f.Runner = store.NewRecords(f.table, f.Settings.Rules), f.objects, f.runner
	f.runner.do = (&process.Service{
		Deps: f.Deps, Decoders: f.sandbox, AloneSince: time.Now(),
		OCR: ocr.New(f.Settings.OCRLanguages, cores), Describer: newDescriber(f.Settings),
		Speech: speech.NewEndpoint(f.Settings.TranscribeURL, f.Settings.TranscribeModel, keyIn("ATTACHE_TRANSCRIBE_API_KEY")),
	}).Do
	f.runner.isLarge = f.isLarge
	return f, nil
}

// smallFile is the size up to which a job counts as small work.
const smallFile = 256 << 10

// isLarge counts a file as small if its record cannot be read, since its job will soon
// end.
func (f *folder) isLarge(ctx context.Context, j job.Job) bool {
	file, _ := store.View(ctx, f.Records, j.User, func(tx *ledger.Tx) (*ledger.File, error) { return tx.File(j.File, ""), nil })
	return file != nil && file.Size > smallFile
}

func (f *folder) objectCreated(key string) {
	if strings.HasPrefix(key, store.OriginalsPrefix) {
		_ = f.runner.Start(context.Background(), process.ForObject(key)) // it cannot fail
	}
}

func (f *folder) close() error {
	f.runner.close()
	f.sandbox.Close()
	return f.table.Close()
}

// Prune makes one run over a data folder that no server is using.
func Prune(ctx context.Context, options Options, run prune.Options) (prune.Report, error) {
	if _, err := os.Stat(filepath.Join(options.Dir, tableFile)); err != nil {
		return prune.Report{}, fmt.Errorf("%s is not a data folder of attache serve: %w", options.Dir, err)
	}
	f, err := openFolder(options)
	if err != nil {
		return prune.Report{}, err
	}
	// The retention stated for this run is not saved, so it cannot shorten a later
	// server's.
	pruner, err := f.pruner(ctx, false)
	if err != nil {
		return prune.Report{}, errors.Join(err, f.close())
	}
	report := pruner.Run(ctx, run)
	f.runner.wait()
	return report, f.close()
}

// CacheDir is where compiled WebAssembly is kept, or "" if there is no place.
// It holds nothing of any user's.
func CacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "attache")
}

// privateDir makes a data folder readable only by its owner. A folder that also holds
// other things keeps its mode, but the files written in it are still private.
func privateDir(path string) (string, error) {
	dir, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(dir)
	foreign := func(entry fs.DirEntry) bool {
		return !slices.Contains([]string{tableFile, objectsDir, apiKeyFile, urlKeyFile, retentionFile}, entry.Name())
	}
	if err != nil || slices.ContainsFunc(entries, foreign) {
		return dir, err
	}
	return dir, os.Chmod(dir, 0o700)
}

// keptSecret reads a secret, and first makes it if there is none.
func keptSecret(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if secret := strings.TrimSpace(string(data)); secret != "" {
		return secret, nil
	}
	secret := strings.ToLower(rand.Text() + rand.Text())
	return secret, os.WriteFile(path, []byte(secret+"\n"), 0o600)
}
