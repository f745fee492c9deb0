package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/attache/attache/bench/sample"
)

// format is one that markitdown or Tika reads too.
type format struct {
	extension, mime string
	// peers are those that read it, and do not just pass on its source.
	peers string
	// make writes a file of some size, with the program if one is named.
	make    func(path string, size int)
	program string
	usual   int
}

func (b *bench) formats() []format {
	const both, tika, office = "markitdown Tika", "Tika", "soffice"
	return slices.DeleteFunc([]format{
		{"doc", "msword", tika, b.saved("docx", sample.DOCX), office, 1000},
		{"xls", "ms-excel", both, b.saved("xlsx", sample.XLSX), office, 3000},
		{"ppt", "ms-powerpoint", tika, b.saved("fodp", sample.FODP), office, 40},
		{"rtf", "rtf", tika, b.saved("docx", sample.DOCX), office, 1000},
		{"epub", "epub", both, b.saved("docx", sample.DOCX), office, 1000},
		{"html", "html", both, written(sample.HTML), "", 300},
		{"ipynb", "ipynb", "markitdown", written(sample.Notebook), "", 100},
		{"eml", "rfc822", tika, written(sample.EML), "", 50},
		{"msg", "ms-outlook", both, written(sample.MSG), "", 50},
		{"zip", "zip", both, written(sample.ZIP), "", 100},
		{"tgz", "gzip", tika, written(sample.TGZ), "", 100},
		{"7z", "7z", tika, b.sevenZip, "7z", 100},
	}, func(f format) bool { return len(b.extensions) > 0 && !slices.Contains(b.extensions, f.extension) })
}

func written(generate func(int) []byte) func(string, int) {
	return func(path string, size int) { check(os.WriteFile(path, generate(size), 0o600)) }
}

// saved has LibreOffice save a generated file in the format that its path names.
func (b *bench) saved(from string, generate func(int) []byte) func(string, int) {
	return func(path string, size int) {
		to := filepath.Ext(path)
		source := b.generated(strings.TrimSuffix(filepath.Base(path), to)+"."+from, generate, size)
		check(b.command("soffice", "--headless", "--convert-to", to[1:], "--outdir", b.scratch, source).Run())
	}
}

func (b *bench) sevenZip(path string, files int) {
	folder := path + ".files"
	check(os.CopyFS(folder, sample.Project(files)))
	check(b.command("7z", "a", path, filepath.Join(folder, "project")).Run())
}

// sampleOf returns "" if the program that makes the format is missing.
func (b *bench) sampleOf(f format, size int) string {
	if f.program != "" && !installed(f.program) {
		return ""
	}
	path := b.path(fmt.Sprintf("generated_%d.%s", size, f.extension))
	if _, err := os.Stat(path); err != nil {
		f.make(path, size)
	}
	b.soundSize(path, f.mime)
	return path
}

func (b *bench) otherFormats() {
	const rounds, batch = 5, 20
	peers, skipped := b.startConverters()
	table("Older Office files, books, pages, notebooks, mail and archives", fmt.Sprintf(`CPU time, all sides warm. A peer converts the files for
		%s before it is timed, and only its main thread counts; Tika has OCR off. A peer that does not read a format, or only passes on
		its source, has no figure. Attaché is the whole of attache prepare, which also prepares and stores members and pictures: what %d
		more copies of the files add to one command. The target is against the faster peer. Medians of %d runs. %s`, warmUp, batch, rounds, skipped),
		"Files", "markitdown", "Tika", "Attaché", "Ratio", "Target")
	measure := func(label string, f format, paths []string) {
		contenders := []contender{b.prepare(paths...), b.prepare(slices.Repeat(paths, 1+batch)...)}
		var names []string
		for name := range strings.FieldsSeq(f.peers) {
			if peers[name] != nil {
				names, contenders = append(names, name), append(contenders, b.warmedUp(peers[name], paths))
			}
		}
		c := race(rounds, contenders...)
		ours, theirs := (c[1].CPU-c[0].CPU)/batch, map[string]string{}
		var ratios []float64
		for i, name := range names {
			theirs[name], ratios = millis(c[2+i].CPU), append(ratios, ratio(c[2+i].CPU, ours))
		}
		lead, judged := "", ""
		if ratios != nil {
			lead, judged = times(slices.Min(ratios)), atLeast(slices.Min(ratios), 2)
		}
		row(label, theirs["markitdown"], theirs["Tika"], millis(ours), lead, judged)
	}
	for _, f := range b.formats() {
		name := strings.ToUpper(f.extension)
		if path := b.sampleOf(f, f.usual); path != "" {
			measure(name+", generated, "+megabytes(must(os.Stat(path)).Size()), f, []string{path})
		}
		if paths := must(filepath.Glob(filepath.Join(b.cases, "files", "*."+f.extension))); b.cases != "" && paths != nil {
			measure(fmt.Sprintf("%s, %d public", name, len(paths)), f, paths)
		}
	}
	for _, peer := range peers {
		peer.stop()
	}
}

// startConverters also says, in sentences, which of them are missing.
func (b *bench) startConverters() (peers map[string]*warmPeer, skipped string) {
	peers = map[string]*warmPeer{}
	if b.command(b.python, "-c", "import markitdown").Run() == nil {
		peers["markitdown"] = b.startWarm(b.python, "bench/peer_markitdown.py")
	} else {
		skipped += "markitdown is missing, and was skipped. "
	}
	if b.command("java", "-jar", b.tika, "--version").Run() == nil {
		// The jar's own logger would charge Tika for a line about every odd record.
		const onlyErrors = "-Dlog4j2.loggerContextFactory=org.apache.logging.log4j.simple.SimpleLoggerContextFactory"
		peers["Tika"] = b.startWarm("java", onlyErrors, "-cp", b.tika, "bench/PeerTika.java")
	} else {
		skipped += "Tika is missing, and was skipped."
	}
	return peers, skipped
}

// warmUp is the CPU time in which Java compiles what a format needs.
const warmUp = 3 * time.Second

func (b *bench) warmedUp(peer *warmPeer, paths []string) contender {
	all := func() (sum cost) {
		for _, path := range paths {
			sum.CPU += peer.do(peerJob{Input: path, Output: b.path("peer-output")})().CPU
		}
		return sum
	}
	for spent := time.Duration(0); spent < warmUp; {
		spent += all().CPU
	}
	return all
}

func (b *bench) growthOfFormats() {
	growthTable("Growth of those formats")
	for _, f := range b.formats() {
		if usual := b.sampleOf(f, f.usual); usual != "" {
			b.growthRow(strings.ToUpper(f.extension), f.mime, usual, b.sampleOf(f, 10*f.usual))
		}
	}
}
