package office

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/attache/attache/pkg/media"
)

// TestCases reads public files that other programs wrote.
func TestCases(t *testing.T) {
	dir := os.Getenv("ATTACHE_CASES")
	if dir == "" {
		t.Skip("ATTACHE_CASES is not set")
	}
	for _, c := range []struct {
		name, mime, pattern string
		figures             int
	}{
		{"docx_image_middle.docx", media.DOCX, `image below.\s+\[Picture 1\]\s+# Analysis`, 1},
		{"pptx_image_middle.pptx", media.PPTX, `# Architecture\s+\[Picture 1`, 1},
		{"xlsx_image_middle.xlsx", media.XLSX, `At A5: \[Picture 1.*Sheet: Expenses.*At A5: \[Picture 2`, 2},
		{"pptx_chart.pptx", media.PPTX, `column \(vertical bar\) chart.*\n2022\t175\t130\n.*Slide 2`, 0},
		{"xlsx_03_chartsheet.xlsx", media.XLSX, `Sheet: Duck Chart.*bar\) chart.*Freshwater Ducks`, 0},
		{"testWORD_override_list_numbering.docx", media.DOCX, `1st.1 1st.1.*5th 5th.*00 00`, 0},
		{"drawingml.docx", media.DOCX, `Text 1\s+Text 2.*a line chart`, 1},
		{"testRTFJapanese.rtf", media.RTF, `古書店で処刑記録見つかる\s+1. `, 0},
		{"testRTFVarious.rtf", media.RTF, `2\) Number bullet 2.*\tRow 2 Col 3\n.*ゾルゲと尾.*𐌲𐌿𐍄𐌹𐍃𐌺`, 0},
		{"testRTFTableCellSeparation.rtf", media.RTF, `ä\të`, 0},
		{"testEPUB.epub", media.EPUB, `This is the text for chapter One.*chapter Two`, 1},
	} {
		data, err := os.ReadFile(filepath.Join(dir, "files", c.name))
		if err != nil {
			t.Fatal(err)
		}
		got, err := Prepare(data, c.mime)
		if err != nil || len(got.Figures) != c.figures || got.Facts.Warnings != nil || !regexp.MustCompile("(?s)"+c.pattern).Match(got.Text) {
			t.Errorf("%s: error %v, %d figures, warnings %v, text:\n%.2000s", c.name, err, len(got.Figures), got.Facts.Warnings, got.Text)
		}
	}
}
