package embedded_test

import (
	"archive/zip"
	"bytes"
	"image"
	"image/draw"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/internal/e2e"
	"github.com/attache/attache/internal/servetest"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// publicFile is one that has been through the service.
type publicFile struct {
	*testing.T
	user   e2e.Caller
	record wire.Attachment
	data   []byte
}

func (s publicFile) sentTo(model string) e2e.Content {
	if s.record.Status != wire.Ready {
		s.Fatalf("it is %s: %+v", s.record.Status, s.record.Error)
	}
	req := e2e.Request(s.record.ID)
	req.Model = model
	return e2e.Open(s, s.user.Expand(req).Items[0])
}

// text is what a model gets that has room for much, and takes no PDF.
func (s publicFile) text() string { return s.sentTo("openrouter/deepseek/deepseek-chat").Text }

func matches(patterns ...string) func(publicFile) {
	return func(s publicFile) {
		for _, pattern := range patterns {
			if text := s.text(); !regexp.MustCompile(pattern).MatchString(text) {
				s.Errorf("%s is not in\n%.2000s", pattern, text)
			}
		}
	}
}

func isOfKind(kind media.Kind) func(publicFile) {
	return func(s publicFile) {
		if s.record.Kind != kind || s.record.Seconds == 0 {
			s.Errorf("the record is %+v", s.record)
		}
	}
}

// sendsItsPictures wants each PNG in an Office file sent, pixel for pixel.
func sendsItsPictures(s publicFile) {
	var sent []string
	for _, picture := range s.sentTo(e2e.Claude).Media {
		sent = append(sent, pixels(s, picture))
	}
	parts, err := zip.NewReader(bytes.NewReader(s.data), int64(len(s.data)))
	if err != nil {
		s.Fatal(err)
	}
	names, _ := fs.Glob(parts, "*/media/*.png")
	for _, name := range names {
		if picture, _ := fs.ReadFile(parts, name); !slices.Contains(sent, pixels(s, picture)) {
			s.Errorf("%s is not among the %d pictures that are sent", name, len(sent))
		}
	}
	if len(names) == 0 {
		s.Error("the file has no PNG")
	}
}

func pixels(t testing.TB, file []byte) string {
	picture, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	plain := image.NewRGBA(picture.Bounds())
	draw.Draw(plain, plain.Rect, picture, image.Point{}, draw.Src)
	return string(plain.Pix)
}

// alsoTrue has a check for each row whose last expectation is a sentence.
func alsoTrue() map[string]func(publicFile) {
	return map[string]func(publicFile){
		"docx_image_middle.docx":  sendsItsPictures,
		"pptx_image_middle.pptx":  sendsItsPictures,
		"xlsx_image_middle.xlsx":  sendsItsPictures,
		"pptx_chart.pptx":         matches(`(?s)--- Slide 1 ---.*column \(vertical bar\) chart.*\n2022\t175\t130\n.*--- Slide 2`),
		"xlsx_03_chartsheet.xlsx": matches(`(?s)## Sheet: Duck Chart[^#]*Freshwater Ducks`),
		"drawingml.docx":          matches(`(?s)Text 1.*Text 2`, `(?i)line chart`),
		"pdf_strike.pdf":          matches(`~~not~~`, `~~[^~]*900[^~]*~~`),
		"us-032.pdf":              matches(`Major[^\n]*Emissions of 10 tons[^\n]*Utilities, refineries[^\n]*\n[^\n]*Area`),
		"us-023.pdf":              matches(`(?s)0\.4590[^\n]*\n.*Between-state income inequality[^\n]*0\.0628`),
		"testPDFTwoTextBoxes.pdf": matches(`(?s)Left column line 2.*Right column line 1`),
		"drawn-ticks.pdf":         matches(`Smoker:\s*☐\s*Yes\s*☑\s*No`, `Insured:\s*☑\s*Yes\s*☐\s*No`),
		"testMKV.mkv":             isOfKind(media.KindVideo),
		"testAIFF.aif":            isOfKind(media.KindAudio),
		"testAMR.amr":             isOfKind(media.KindAudio),
		"bug53475-password-is-solrcell.docx": func(s publicFile) {
			if s.record.Error == nil || s.record.Error.Code != media.PasswordProtected {
				s.Errorf("the record is %+v", s.record)
			}
		},
		"bad-profile.png": func(s publicFile) {
			if sent := s.sentTo(e2e.Claude).Media; len(sent) != 1 || pixels(s, sent[0]) == "" {
				s.Errorf("%d pictures are sent", len(sent))
			}
		},
		"located.mov": func(s publicFile) {
			if sent := s.sentTo("gemini/gemini-2.5-flash").Media; len(sent) != 1 || bytes.Contains(sent[0], []byte("48.8584")) {
				s.Errorf("%d videos are sent, or one with its location", len(sent))
			}
		},
	}
}

// TestCases takes each file through the whole service, under a name that tells
// nothing of its type.
func TestCases(t *testing.T) {
	cases := os.Getenv("ATTACHE_CASES")
	if cases == "" {
		t.Skip("ATTACHE_CASES names no folder")
	}
	table, err := os.ReadFile(filepath.Join(cases, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string // file, text contains, text does not contain, also true
	for _, row := range strings.Split(strings.TrimRight(string(table), "\n"), "\n")[1:] {
		rows = append(rows, strings.Split(filepath.Clean(cases)+"/"+row, "\t"))
	}
	if corpus := os.Getenv("ATTACHE_CORPUS"); corpus != "" {
		rows = append(rows,
			[]string{corpus + "/office/legacy.doc", "This is a sample Microsoft Word Document.", "", ""},
			[]string{corpus + "/office/legacy.xls", "Numbers and their Squares", "", ""})
	}
	service := target(servetest.Start(t, servetest.Options{}))
	for _, row := range rows {
		name, present, absent := filepath.Base(row[0]), row[1], row[2]
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(row[0])
			if err != nil {
				t.Fatal(err)
			}
			s := publicFile{T: t, data: data, user: service.NewUser(t)}
			s.record = s.user.Send(wire.CreateRequest{Name: "file"}, data)
			if present != "" {
				if text := s.text(); !strings.Contains(text, present) || absent != "" && strings.Contains(text, absent) {
					t.Errorf("want %q and no %q in\n%.2000s", present, absent, text)
				}
			}
			if check := alsoTrue()[name]; check != nil {
				check(s)
			} else if row[3] != "" {
				t.Errorf("nothing checks that %s", row[3])
			}
		})
	}
}
