package bundle

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed engines.txt
var enginePackages []byte

// lambdaGlibc is the version of the C library in Amazon Linux 2023.
const lambdaGlibc = "2.34"

// condaPackage is a package of conda-forge that is unpacked, but not installed.
// Installing would run its scripts, which are for Linux, and write the path of
// this machine's folder into its programs.
type condaPackage struct {
	Name, Version, Build, License string

	dir string
}

// condaPackages are all that the engines depend on.
type condaPackages []*condaPackage

// fetchEngines downloads the packages once, into the user's cache.
func fetchEngines(arch Architecture) (condaPackages, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(cache, "attache", "engines", fmt.Sprintf("%s-%.4x", arch.Name, sha256.Sum256(enginePackages)))
	if _, err := os.Stat(dir); err != nil {
		if err := download(dir, arch); err != nil {
			return nil, err
		}
	}
	return readPackages(dir)
}

// download creates dir only once every package has arrived.
func download(dir string, arch Architecture) error {
	if _, err := exec.LookPath("micromamba"); err != nil {
		return errors.New("micromamba, which fetches the engines, is missing: see https://mamba.readthedocs.io")
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	root, err := os.MkdirTemp(filepath.Dir(dir), "partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	list, packages := filepath.Join(root, "engines.txt"), filepath.Join(root, "pkgs")
	if err := os.WriteFile(list, enginePackages, 0o644); err != nil {
		return err
	}
	log.Printf("fetching the engines from conda-forge into %s", dir)
	cmd := exec.Command("micromamba", "create", "--quiet", "--yes", "--download-only", "--root-prefix", root, "--name", "engines",
		"--override-channels", "--channel", "conda-forge", "--platform", arch.condaPlatform, "--file", list)
	cmd.Env = append(os.Environ(), "CONDA_PKGS_DIRS="+packages, "CONDA_OVERRIDE_GLIBC="+lambdaGlibc)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("fetch the engines for %s: %w", arch.condaPlatform, err)
	}
	return os.Rename(packages, dir)
}

// readPackages looks at any depth, since micromamba's versions differ in that.
func readPackages(root string) (packages condaPackages, err error) {
	err = filepath.WalkDir(root, func(dir string, _ fs.DirEntry, err error) error {
		index, notPackage := os.ReadFile(filepath.Join(dir, "info", "index.json"))
		if err != nil || notPackage != nil {
			return err
		}
		p := &condaPackage{dir: dir}
		if err := json.Unmarshal(index, p); err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		packages = append(packages, p)
		return fs.SkipDir
	})
	return packages, err
}

// owner is the package that has a file, or nil.
func (packages condaPackages) owner(name string) *condaPackage {
	for _, p := range packages {
		if _, err := os.Lstat(filepath.Join(p.dir, name)); err == nil {
			return p
		}
	}
	return nil
}
