package pdf

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/giraffesyo/pdf/pdftest"
)

// saves writes a PDF step by step, as a program that appends its changes does.
type saves struct {
	data []byte
	// previous is the trailer's entry that leads to the last section of the index.
	previous string
}

// The objects of a first save. Its page shows "Kept" and has the comment "Draft".
const keptStream, comment = 4, 5

func firstSave() (s *saves, offsets []int) {
	f := pagesOf(say("Kept"))
	f.extra, f.page = []string{f.streams[0], commentOf("Draft")}, "/Annots [5 0 R]"
	objects := f.objects()
	objects[6] = strings.Replace(objects[6], "/Contents 6", "/Contents 4", 1)
	s, offsets = &saves{data: []byte("%PDF-1.7\n")}, []int{0}
	rows := "0 1\n0000000000 65535 f \n"
	for i, body := range objects {
		offsets = append(offsets, s.add(i+1, body))
		rows += inUse(i+1, offsets[i+1])
	}
	s.table(rows, "")
	return s, offsets
}

func commentOf(text string) string {
	return "<< /Subtype /Text /Rect [9 9 29 29] /Contents (" + text + ") >>"
}

func (s *saves) add(number int, body string) (offset int) {
	offset, s.data = len(s.data), fmt.Appendf(s.data, "%d 0 obj\n%s\nendobj\n", number, body)
	return offset
}

// pack adds an object stream that holds one object.
func (s *saves) pack(stream, number int, body string) (offset int) {
	return s.add(stream, pdftest.Flate("/Type /ObjStm /N 1 /First 4", fmt.Sprintf("%d 0 %s", number, body)))
}

func inUse(number, offset int) string { return fmt.Sprintf("%d 1\n%010d 00000 n \n", number, offset) }
func freed(number int) string         { return fmt.Sprintf("%d 1\n0000000000 00001 f \n", number) }

func (s *saves) table(rows, entries string) {
	at := len(s.data)
	s.data = fmt.Appendf(s.data, "xref\n%strailer\n<< /Size 20 /Root 1 0 R %s %s >>\n", rows, s.previous, entries)
	s.end(at)
}

// stream adds a section as a stream. A row is an object's number, its type of
// entry, and its offset or its object stream.
func (s *saves) stream(rows ...[3]int) (offset int) {
	var numbers string
	var data []byte
	for _, r := range rows {
		numbers, data = numbers+fmt.Sprint(r[0], " 1 "), append(data, byte(r[1]), byte(r[2]>>8), byte(r[2]), 0)
	}
	return s.add(19, pdftest.Flate("/Type /XRef /Size 20 /Root 1 0 R /W [1 2 1] /Index ["+numbers+"] "+s.previous, string(data)))
}

func (s *saves) end(section int) {
	s.data, s.previous = fmt.Appendf(s.data, "startxref\n%d\n%%%%EOF\n", section), fmt.Sprint("/Prev ", section)
}

func TestTextIsThatOfTheLastSave(t *testing.T) {
	const unchanged, edited, uncommented = "Kept\n[Comment: Draft]\n", "Kept\n[Comment: Final]\n", "Kept\n"
	other := pdftest.Stream("", say("Other"))
	for name, c := range map[string]struct {
		save func(s *saves, first []int)
		want string
	}{
		"replaced":          {func(s *saves, _ []int) { s.table(inUse(comment, s.add(comment, commentOf("Final"))), "") }, edited},
		"freed":             {func(s *saves, _ []int) { s.table(freed(comment), "") }, uncommented},
		"freed by a stream": {func(s *saves, _ []int) { s.end(s.stream([3]int{comment, 0, 0})) }, uncommented},
		"reverted": {func(s *saves, first []int) {
			s.table(inUse(keptStream, s.add(keptStream, other)), "")
			s.table(inUse(keptStream, first[keptStream]), "")
		}, unchanged},
		"a later copy that no section names": {func(s *saves, _ []int) {
			s.add(keptStream, other)
			s.table("0 0\n", "")
		}, unchanged},
		"a stale copy in an object stream": {func(s *saves, _ []int) {
			s.end(s.stream([3]int{comment, 2, 8}, [3]int{8, 1, s.pack(8, comment, commentOf("Final"))}, [3]int{9, 1, s.pack(9, comment, commentOf("Stale"))}))
		}, edited},
		"an object stream that was reverted": {func(s *saves, _ []int) {
			s.end(s.stream([3]int{comment, 2, 8}, [3]int{8, 1, s.pack(8, comment, commentOf("Final"))}))
			s.pack(8, comment, commentOf("Stale"))
			s.table("0 0\n", "")
		}, edited},
		"a table with a stream": {func(s *saves, _ []int) {
			packed := s.pack(8, comment, commentOf("Final"))
			s.table(freed(comment)+inUse(8, packed), fmt.Sprint("/XRefStm ", s.stream([3]int{comment, 2, 8})))
		}, edited},
		"a later table that names the same stream": {func(s *saves, _ []int) {
			hybrid := fmt.Sprint("/XRefStm ", s.stream([3]int{comment, 2, 8}, [3]int{8, 1, s.pack(8, comment, commentOf("Stale"))}))
			s.table("0 0\n", hybrid)
			s.table(inUse(comment, s.add(comment, commentOf("Final"))), hybrid)
			s.table("0 0\n", hybrid)
		}, edited},
		"a PDF in a stream of a wrong length": {func(s *saves, _ []int) {
			s.table(inUse(8, s.add(8, "<< /Length 1 >>\nstream\n"+string(pagesOf(say("Other"), say("Other")).bytes())+"\nendstream")), "")
		}, unchanged},
		"keywords in a string": {func(s *saves, _ []int) {
			s.table(inUse(comment, s.add(comment, commentOf("endobj 4 0 obj null endobj"))), "")
		}, "Kept\n[Comment: endobj 4 0 obj null endobj]\n"},
		"a stream with no end before the change": {func(s *saves, _ []int) {
			s.add(8, "<< /Length 1 >>\nstream\nnever ended")
			s.table(inUse(comment, s.add(comment, commentOf("Final"))), "")
		}, edited},
		"a trailer that no section leads to": {func(s *saves, _ []int) {
			s.add(keptStream, other)
			s.data = append(s.data, "trailer << /Root 3 0 R >>\n"...)
		}, unchanged},
		"padding after the end": {func(s *saves, _ []int) {
			s.table(freed(comment), "")
			s.data = append(s.data, make([]byte, 900)...)
		}, uncommented},
		"junk before the header": {func(s *saves, _ []int) {
			s.table(freed(comment), "")
			s.data = slices.Concat([]byte("HTTP/1.1 200 OK\r\n\r\n"), s.data)
		}, uncommented},
		"a stream with no checksum, as Acrobat Reader saves": {func(s *saves, _ []int) {
			rows := packed(zlib.NewWriter, "\x00\x00")
			s.end(s.add(19, pdftest.Stream("/Type /XRef /Size 20 /Root 1 0 R /W [1 1 0] /Index [5 1] /Filter /FlateDecode "+s.previous, rows[:len(rows)-4])))
		}, uncommented},
		"one wrong offset": {func(s *saves, _ []int) { s.table(freed(comment)+inUse(keptStream, 3), "") }, uncommented},
		"a section that leads to itself": {func(s *saves, _ []int) {
			at := s.add(comment, commentOf("Final"))
			s.previous = fmt.Sprint("/Prev ", len(s.data))
			s.table(inUse(comment, at), "")
		}, edited},
	} {
		s, first := firstSave()
		c.save(s, first)
		got, err := prepare(t.Context(), s.data, failToOpen(errors.New("PDFium was started")))
		if want := "--- Page 1 ---\n" + c.want; err != nil || string(got.Text) != want {
			t.Errorf("%s: got %q and error %v, want %q", name, got.Text, err, want)
		}
	}
}

func TestCopyWithoutALocationRestoresNothingThatWasRemoved(t *testing.T) {
	s, _ := firstSave()
	located := s.add(8, pdftest.Stream("", xmp))
	s.table(inUse(8, located)+inUse(9, s.add(9, "<< /Metadata 8 0 R >>")), "")
	s.table(freed(comment)+freed(8)+freed(9), "")
	if sent := mustPrepare(t, s.data).Sendable; !bytes.Contains(sent, []byte("Kept")) || bytes.Contains(sent, []byte("Draft")) || tellsPlace(sent) {
		t.Errorf("sent %q", sent)
	}
}
