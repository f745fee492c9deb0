package bundle

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// LanguageDir is where a function finds the layer's language files.
const LanguageDir = "/opt/" + languageDir

const languageDir = "share/tessdata"

// maxUnzipped is what Lambda allows for a function with its layers.
const maxUnzipped = 250 << 20

// Layer is the engines' programs, with what they need beyond Amazon Linux. They
// are one layer, since two would each count the libraries that they share.
type Layer struct {
	Programs []string
	// Languages are Tesseract's.
	Languages []string
}

// Build writes the layer's zip, and checks that it fits beside a function's. It
// needs micromamba, and runs none of the programs, so any machine can build it.
func (l Layer) Build(zipPath, functionZip string, arch Architecture) error {
	packages, err := fetchEngines(arch)
	if err != nil {
		return err
	}
	root, err := os.MkdirTemp("", "attache-layer")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	tree := layerTree{root: root, packages: packages, files: map[string]*condaPackage{}}
	for _, program := range l.Programs {
		if err := tree.addProgram("bin/" + program); err != nil {
			return err
		}
	}
	for _, language := range l.Languages {
		data, err := tree.take(languageDir + "/" + language + ".traineddata")
		if err != nil {
			return fmt.Errorf("ocr_languages names %s: %w", language, err)
		}
		if err := tree.write(languageDir+"/"+language+".traineddata", data); err != nil {
			return err
		}
	}
	if err := tree.addLicences(); err != nil {
		return err
	}
	if err := writeZip(zipPath, os.DirFS(root)); err != nil {
		return err
	}
	return checkUnzippedSize(zipPath, functionZip)
}

// layerTree is the folder that becomes /opt.
type layerTree struct {
	root     string
	packages condaPackages
	// files are those that have been taken from the packages.
	files map[string]*condaPackage
}

func (t layerTree) take(name string) ([]byte, error) {
	owner := t.packages.owner(name)
	if owner == nil {
		return nil, fmt.Errorf("conda-forge's packages have no %s", name)
	}
	t.files[name] = owner
	// A link may lead into another package.
	if target, err := os.Readlink(filepath.Join(owner.dir, name)); err == nil {
		return t.take(path.Join(path.Dir(name), target))
	}
	return os.ReadFile(filepath.Join(owner.dir, name))
}

func (t layerTree) write(name string, data []byte) error {
	file := filepath.Join(t.root, name)
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, data, 0o644))
}

// addProgram adds a program or library, and each library that it loads.
func (t layerTree) addProgram(name string) error {
	if _, err := os.Stat(filepath.Join(t.root, name)); err == nil {
		return nil
	}
	data, err := t.take(name)
	if err != nil {
		return err
	}
	program, err := readProgram(data)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := t.write(name, program.loaded); err != nil {
		return err
	}
	for _, library := range program.libraries {
		// Every library also has the search path of the program that loads it.
		found := "lib/" + library
		for _, dir := range slices.Backward(program.searchPath) {
			if candidate := path.Join(strings.Replace(dir, "$ORIGIN", path.Dir(name), 1), library); t.packages.owner(candidate) != nil {
				found = candidate
			}
		}
		if err := t.addProgram(found); err != nil {
			return err
		}
	}
	return nil
}

// addLicences lists each package that gave a file, and copies its licence texts.
func (t layerTree) addLicences() error {
	used := map[string]*condaPackage{}
	for _, p := range t.files {
		used[p.Name] = p
	}
	list := []byte("package\tversion\tbuild at conda-forge\tlicence\n")
	for _, name := range slices.Sorted(maps.Keys(used)) {
		p := used[name]
		list = fmt.Appendf(list, "%s\t%s\t%s\t%s\n", p.Name, p.Version, p.Build, p.License)
		for _, texts := range []string{"info/licenses", "share/licenses"} {
			err := os.CopyFS(filepath.Join(t.root, "licenses", name), os.DirFS(filepath.Join(p.dir, texts)))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return t.write("licenses/packages.tsv", list)
}

// checkUnzippedSize fails early for a size that Lambda would refuse in the middle of a deployment.
func checkUnzippedSize(zips ...string) error {
	var size uint64
	for _, name := range zips {
		archive, err := zip.OpenReader(name)
		if err != nil {
			return err
		}
		defer archive.Close()
		for _, file := range archive.File {
			size += file.UncompressedSize64
		}
	}
	if size >= maxUnzipped {
		return fmt.Errorf("process and its layer take %d MiB, and Lambda allows %d: name fewer ocr_languages or engines", size>>20, maxUnzipped>>20)
	}
	return nil
}
