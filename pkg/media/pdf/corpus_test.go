package pdf

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/attache/attache/internal/wordf1"
	"github.com/attache/attache/pkg/media"
)

func corpus(t testing.TB, elements ...string) string { return under(t, "ATTACHE_CORPUS", elements) }
func cases(t testing.TB, elements ...string) string  { return under(t, "ATTACHE_CASES", elements) }

func under(t testing.TB, variable string, elements []string) string {
	dir := os.Getenv(variable)
	if dir == "" {
		t.Skip(variable, "is not set")
	}
	return filepath.Join(dir, filepath.Join(elements...))
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func corpusFiles(t testing.TB, pattern string) []string {
	paths, err := filepath.Glob(corpus(t, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("the corpus has no %s: %v", pattern, err)
	}
	return paths
}

var added = regexp.MustCompile(`(?m)^(--- Page \d+ ---|\[(This page|The text of this|Some of the text|Comment:|Link:|Picture|Drawing).*\])$|\]\(\w+:\S*\)`)

var running = regexp.MustCompile(`(?m)^\[(?:Header|Footer) on [^:]*: (.*)\]$`)

// ownWords is a PDF's text without the headings and notes added to it. A header
// or a footer counts once for each page that it names, as in a read of that page.
func ownWords(t *testing.T, name string) string {
	prepared := mustPrepare(t, readFile(t, corpus(t, "pdf", name)))
	return string(running.ReplaceAllFunc(added.ReplaceAll(prepared.Text, nil), func(line []byte) (words []byte) {
		for page := 1; page <= prepared.Facts.Pages; page++ {
			if media.RunsOver(line, media.Range{First: page, Last: page}) {
				words = append(words, running.ReplaceAll(line, []byte("$1\n"))...)
			}
		}
		return words
	}))
}

func TestCorpusOutcomes(t *testing.T) {
	rows := 0
	for row := range strings.Lines(string(readFile(t, corpus(t, "expected.tsv")))) {
		cells := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if !strings.HasPrefix(row, "pdf/") {
			continue
		}
		rows++
		file, outcome, pages := cells[0], cells[1], cells[5]
		t.Run(file, func(t *testing.T) {
			data := readFile(t, corpus(t, file))
			got, err := Prepare(data)
			switch {
			case outcome == "ready-or-refused" && err != nil:
				wantRefusal(t, err, media.Corrupt, "")
			case !strings.HasPrefix(outcome, "ready"):
				wantRefusal(t, err, media.Code(outcome), "")
			case err != nil || strconv.Itoa(got.Facts.Pages) != pages:
				t.Errorf("got %d pages and error %v, want %s pages", got.Facts.Pages, err, pages)
			default:
				checkSoundFile(t, file, data, got.Facts)
			}
		})
	}
	if rows == 0 {
		t.Error("expected.tsv lists no PDF")
	}
}

func checkSoundFile(t *testing.T, file string, data []byte, facts media.Facts) {
	var want string
	if strings.Contains(file, "ibm-redbook") {
		want = media.WarnTextIncomplete // the font of a sidebar has no map to characters
	}
	if codes := strings.TrimPrefix(warningCodes(facts), media.WarnPagesWithoutText); strings.TrimSpace(codes) != want {
		t.Errorf("warnings are %v", facts.Warnings)
	}
	if facts.Encrypted != strings.Contains(file, "ownerpw") {
		t.Errorf("Encrypted is %v", facts.Encrypted)
	}
	// Most of the index of no-text-odd-metadata.pdf is overwritten with zeros.
	if facts.Malformed != (strings.Contains(file, "junk") || strings.Contains(file, "offset") || strings.Contains(file, "odd-metadata")) {
		t.Errorf("Malformed is %v", facts.Malformed)
	}
	// One file is blank, and one lacks its Japanese font.
	lacking := []string{"pdf/ownerpw-no-id.pdf", "pdf/cjk-japanese-vertical.pdf"}
	if got := hasBanner(drawPages(t, data, asked(1, 1))[0]); got != slices.Contains(lacking, file) {
		t.Errorf("banner on the first page is %v", got)
	}
	subset, err := Subset(data, media.Rendition{Pages: media.Range{First: 1, Last: 2}, MaxBytes: 32 << 20})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Inspect(subset); err != nil || got.Pages != min(facts.Pages, 2) || got.Encrypted || got.Malformed {
		t.Errorf("a copy of pages 1-2 is %+v, with error %v", got, err)
	}
}

func TestCorpusAgainstPdftotext(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	var scores []float64
	for _, path := range corpusFiles(t, "pdf/*.pdf") {
		// It fails on the files that are locked or damaged.
		reference, err := exec.Command("pdftotext", "-q", path, "-").Output()
		if err == nil && len(wordf1.Words(string(reference))) > 0 {
			scores = append(scores, wordf1.Score(ownWords(t, filepath.Base(path)), string(reference)))
		}
	}
	wantMean(t, scores, 0.93)
}

func TestCorpusAgainstTruth(t *testing.T) {
	var scores []float64
	for _, path := range corpusFiles(t, "pdf-truth/*.txt") {
		name := strings.TrimSuffix(filepath.Base(path), ".txt") + ".pdf"
		scores = append(scores, wordf1.Score(ownWords(t, name), string(readFile(t, path))))
	}
	wantMean(t, scores, 0.993)
}

func wantMean(t *testing.T, scores []float64, least float64) {
	t.Helper()
	mean := 0.0
	for _, score := range scores {
		mean += score / float64(len(scores))
	}
	t.Logf("mean word F1 is %.4f over %d files", mean, len(scores))
	if mean < least {
		t.Errorf("want at least %v", least)
	}
}

// Word F1 cannot see order, so these passages check it.
func TestCorpusReadingOrder(t *testing.T) {
	for name, want := range map[string]string{
		"table-warn-report.pdf":     "\n06/30/2015\t08/29/2015\t07/01/2015\tMcGraw-Hill Education\tMonterey\t137\tLayoff Unknown at this time\n",
		"form-xfa.pdf":              "\n2. my_teacher_name2\tmy_room2\tmy_numSt2\n",
		"form-filled.pdf":           "\nCHECKBOX\t☑\n",
		"paper-2col-dpr.pdf":        "with a learning rate of 10⁻⁵ using Adam, linear scheduling with warm-up",
		"cjk-japanese-vertical.pdf": "假定された有機交流電燈の\nひとつの青い照明です\n(あらゆる透明な幽霊の複合体)\n風景やみんなといっしょに\n",
		"invoice-multipage.pdf":     "\n\t\tHours\tRate\tCost\nParts\t\t\t\t2,100\nBody Labor\t\t2\t150\t300\n",
	} {
		if !strings.Contains(ownWords(t, name), want) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
	for _, name := range []string{"chrome-arabic", "chrome-hebrew", "chrome-cjk"} {
		got, want := strings.Fields(ownWords(t, name+".pdf")), strings.Fields(string(readFile(t, corpus(t, "pdf-truth", name+".txt"))))
		if !slices.Equal(got, want) {
			t.Errorf("%s reads %q, want %q", name, got, want)
		}
	}
}

func BenchmarkCorpus(b *testing.B) {
	var files [][]byte
	for _, path := range corpusFiles(b, "pdf/*.pdf") {
		files = append(files, readFile(b, path))
	}
	for b.Loop() {
		for _, data := range files {
			_, _ = Prepare(data)
		}
	}
}
