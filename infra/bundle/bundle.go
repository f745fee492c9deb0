// Package bundle builds the zips of the four functions, which needs only Go, and the zip of
// the engines' layer. Any machine can build them for either architecture.
package bundle

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const module = "github.com/attache/attache"

// Functions names the functions, as their directories and zips do.
func Functions() []string { return []string{"upload", "process", "expand", "prune"} }

// Architecture is a processor that Lambda offers.
type Architecture struct {
	// Name is what Lambda calls it.
	Name    string
	goarch  string
	machine elf.Machine
	// cpuFeatures are the features of Lambda's processors, as wazero names them.
	cpuFeatures   string
	condaPlatform string
}

// ParseArchitecture takes x86_64, which is the default, or arm64.
func ParseArchitecture(name string) (Architecture, error) {
	switch name {
	case "", "x86_64":
		return Architecture{"x86_64", "amd64", elf.EM_X86_64, "CpuFeatureAmd64SSE4_1 | CpuFeatureAmd64BMI1 | CpuFeatureAmd64ABM", "linux-64"}, nil
	case "arm64":
		return Architecture{"arm64", "arm64", elf.EM_AARCH64, "CpuFeatureArm64Atomic", "linux-aarch64"}, nil
	}
	return Architecture{}, fmt.Errorf("%q is not x86_64 or arm64", name)
}

// Path is where a function's zip is in dir.
func Path(dir, function string) string { return filepath.Join(dir, function+".zip") }

// Build writes every function's zip into dir. The same source gives the same
// bytes, so a deployment replaces only the functions that changed.
func Build(dir string, arch Architecture) error {
	// Building inside the module uses its own go.sum, also when it is a
	// dependency of somebody else's CDK app.
	source, err := goTool("", nil, "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return err
	}
	var builds errgroup.Group
	builds.SetLimit(2)
	for _, function := range Functions() {
		builds.Go(func() error { return build(source, function, arch, Path(dir, function)) })
	}
	return builds.Wait()
}

func build(source, function string, arch Architecture, zipPath string) error {
	root, err := os.MkdirTemp("", "attache-"+function)
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	_, err = goTool(source, []string{"GOOS=linux", "GOARCH=" + arch.goarch},
		"build", "-trimpath", "-buildvcs=false", "-tags=lambda.norpc", "-ldflags=-s -w",
		"-o", filepath.Join(root, "bootstrap"), "./functions/"+function)
	if err == nil && function == "process" {
		err = precompileDecoders(source, arch, filepath.Join(root, "wasm-cache"))
	}
	if err != nil {
		return err
	}
	return writeZip(zipPath, os.DirFS(root))
}

func goTool(dir string, env []string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(append(os.Environ(), "CGO_ENABLED=0"), env...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return strings.TrimSpace(string(out)), nil
}

func writeZip(path string, files fs.FS) error {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return addFile(archive, files, name)
	})
	if err := errors.Join(err, archive.Close()); err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, zipped.Bytes(), 0o644))
}

// addFile fixes the date, and lets everyone read and run the file, since Lambda runs as another user.
func addFile(archive *zip.Writer, files fs.FS, name string) error {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(0o755)
	w, err := archive.CreateHeader(header)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// Check reports whether dir holds every function's zip, built for arch. Lambda
// would deploy the wrong architecture, and fail only when it is called.
func Check(dir string, arch Architecture) error {
	for _, function := range Functions() {
		path := Path(dir, function)
		machine, err := machineOf(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if machine != arch.machine {
			return fmt.Errorf("%s was not built for %s", path, arch.Name)
		}
	}
	return nil
}

func machineOf(zipPath string) (elf.Machine, error) {
	archive, err := zip.OpenReader(zipPath)
	if err != nil {
		return 0, err
	}
	defer archive.Close()
	bootstrap, err := archive.Open("bootstrap")
	if err != nil {
		return 0, err
	}
	defer bootstrap.Close()
	var header elf.Header64
	err = binary.Read(bootstrap, binary.LittleEndian, &header)
	return elf.Machine(header.Machine), err
}
