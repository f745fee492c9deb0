// Bench measures Attaché beside its peers, and prints the tables of
// docs/performance.md. Run it from the repository's root, with `make bench`.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/attache/attache/internal/prepare"
)

type section struct {
	name string
	run  func(*bench)
}

var sections = []section{
	{"questions", (*bench).evidence},
	{"images", (*bench).imageSpeed},
	{"quality", (*bench).imageQuality},
	{"codecs", (*bench).otherCodecs},
	{"pdf", (*bench).pdfText},
	{"office", (*bench).officeText},
	{"growth", (*bench).growth},
	{"formats", (*bench).otherFormats},
	{"formats-growth", (*bench).growthOfFormats},
	{"sql", (*bench).firstQuery},
	{"page", (*bench).firstPageImage},
	{"ocr", (*bench).scans},
	{"linked", (*bench).expandLinked},
	{"inline", (*bench).expandInline},
	{"ready", (*bench).uploadToReady},
	{"interfaces", (*bench).interfaces},
	{"cold", (*bench).coldStart},
}

// bench is what the sections share.
type bench struct {
	// attache is the command, and the others are each a folder or "".
	attache, corpus, cases, questions string
	// python has markitdown, and tika is a jar. Either may be missing.
	python, tika string
	// clientPython has what the Python client needs, unless it is missing.
	clientPython string
	// ocrmypdf is that command, which may be missing too.
	ocrmypdf string
	// extensions, unless empty, narrows the sections on formats.
	extensions []string
	scratch    string
}

func main() {
	prepare.ServeIfChild()
	meterIfAsked()

	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	only := flag.String("only", strings.Join(names, ","), "the `sections` to run")
	attache := flag.String("attache", "bin/attache", "the `command` to measure")
	corpus := flag.String("corpus", os.Getenv("ATTACHE_CORPUS"), "a `folder` with images/bench_*, pdf/ and office/; without it, only generated files are used")
	cases := flag.String("cases", os.Getenv("ATTACHE_CASES"), "a `folder` with files/ in the formats that markitdown and Tika read")
	questions := flag.String("questions", os.Getenv("ATTACHE_QUESTIONS"), "a `folder` with questions.tsv and files/")
	python := flag.String("markitdown", ".tools/markitdown/bin/python", "a Python `command` that has markitdown")
	tika := flag.String("tika", ".tools/tika/tika-app.jar", "Apache Tika's tika-app `jar`")
	extensions := flag.String("formats", "", "the `extensions` that the sections on formats and interfaces measure; by default all")
	ocrmypdf := flag.String("ocrmypdf", ".tools/ocrmypdf/bin/ocrmypdf", "the OCRmyPDF `command`")
	clientPython := flag.String("python", ".tools/python/bin/python", "a Python `command` that has httpx, for the Python client")
	flag.Parse()
	chosen := strings.Split(*only, ",")
	if slices.ContainsFunc(chosen, func(name string) bool { return !slices.Contains(names, name) }) {
		flag.Usage()
		os.Exit(2)
	}

	b := &bench{attache: must(filepath.Abs(*attache)), corpus: *corpus, cases: *cases, questions: *questions, python: *python, tika: *tika, ocrmypdf: *ocrmypdf}
	b.clientPython = *clientPython
	b.extensions = strings.FieldsFunc(*extensions, func(r rune) bool { return r == ',' })
	b.scratch = must(os.MkdirTemp("", "attache-bench-"))
	defer os.RemoveAll(b.scratch)
	fmt.Println(hardware())
	for _, name := range chosen {
		sections[slices.Index(names, name)].run(b)
	}
}

func hardware() string {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		processor = string(match[1])
	}
	return fmt.Sprintf("Measured on %d cores (%s, %s) with %s.", runtime.NumCPU(), processor, runtime.GOOS, runtime.Version())
}

// path names a file in the scratch folder.
func (b *bench) path(name string) string { return filepath.Join(b.scratch, name) }

// fromCorpus lists the corpus files that match any of the patterns.
func (b *bench) fromCorpus(patterns ...string) (paths []string) {
	if b.corpus == "" {
		return nil
	}
	for _, pattern := range patterns {
		matches := must(filepath.Glob(filepath.Join(b.corpus, pattern)))
		if len(matches) == 0 {
			panic("the corpus has no " + pattern)
		}
		paths = append(paths, matches...)
	}
	return paths
}

// generated writes a file unless an earlier section has, and returns its path.
func (b *bench) generated(name string, generate func(size int) []byte, size int) string {
	path := b.path(name)
	if _, err := os.Stat(path); err != nil {
		check(os.WriteFile(path, generate(size), 0o600))
	}
	return path
}

// check ends the run: no figure is worth printing after a failure.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
