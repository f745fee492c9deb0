package bundle

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

const wazero = "github.com/tetratelabs/wazero"

// precompileDecoders saves a cold process function from compiling WebAssembly.
//
// wazero's code generators are plain Go, but it offers only the one for the
// machine that it runs on. So the decoders are compiled by a copy of wazero that
// is told that it runs on Lambda. None of the code is run here, and the function
// itself is built from wazero as it is.
func precompileDecoders(source string, arch Architecture, cache string) error {
	original, err := goTool(source, nil, "list", "-m", "-f", "{{.Dir}}", wazero)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "attache-wazero")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := copySource(original, filepath.Join(dir, "wazero")); err != nil {
		return err
	}
	for _, e := range retarget(arch) {
		if err := e.copy(original, filepath.Join(dir, "wazero")); err != nil {
			return err
		}
	}
	for _, e := range []edit{{"go.mod", "\ngo ", "\nreplace " + wazero + " => " + fmt.Sprintf("%q", filepath.Join(dir, "wazero")) + "\ngo "}, {file: "go.sum"}} {
		if err := e.copy(source, dir); err != nil {
			return err
		}
	}
	host := []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GOWORK=off"}
	_, err = goTool(source, host, "run", "-trimpath", "-modfile", filepath.Join(dir, "go.mod"), "./internal/prepare/warm", cache)
	return err
}

// copySource leaves out the test data, which is most of wazero.
func copySource(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o755)
		}
		return edit{file: name}.copy(from, to)
	})
}

// retarget lists every place where wazero's output depends on its machine.
func retarget(arch Architecture) []edit {
	const engine = "internal/engine/wazevo/"
	return []edit{
		{"cache.go", `goruntime.GOARCH+"-"+goruntime.GOOS)`, `"` + arch.goarch + `-linux"); _ = goruntime.GOOS`},
		{"internal/platform/cpuid_" + runtime.GOARCH + ".go", "= loadCpuFeatureFlags()", "CpuFeatureFlags = " + arch.cpuFeatures},
		{engine + "frontend/lower.go", `runtime.GOARCH == "arm64"`, `_ = runtime.GOARCH; "` + arch.goarch + `" == "arm64"`},
		{
			engine + "isa_" + runtime.GOARCH + ".go", "func newMachine() backend.Machine {",
			`import target "` + wazero + "/" + engine + "backend/isa/" + arch.goarch + "\"\n" +
				"func newMachine() backend.Machine { return target.NewBackend() }\nfunc _() backend.Machine {",
		},
	}
}

// edit replaces the first of some text in a file.
type edit struct{ file, old, new string }

func (e edit) copy(fromDir, toDir string) error {
	text, err := os.ReadFile(filepath.Join(fromDir, e.file))
	if err != nil {
		return err
	}
	if !bytes.Contains(text, []byte(e.old)) {
		return fmt.Errorf("%s no longer has %q, so infra/bundle must be updated for this version", filepath.Join(fromDir, e.file), e.old)
	}
	return os.WriteFile(filepath.Join(toDir, e.file), bytes.Replace(text, []byte(e.old), []byte(e.new), 1), 0o644)
}
