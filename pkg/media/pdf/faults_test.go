package pdf

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/giraffesyo/pdf/pdftest"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
)

func failToOpen(err error) opener {
	return func([]byte) (*pdfium.Document, error) { return nil, err }
}

func TestOutageIsNotTheFilesFault(t *testing.T) {
	outage := errors.New("no memory for PDFium")
	for name, data := range map[string][]byte{
		"a file that the first reader cannot open": []byte("%PDF-1.7\nnothing more"),
		"a page that stops it":                     pagesOf(inMissingFont).bytes(),
		"a file that is encrypted unusually":       bytes.Replace(encrypted(""), []byte("/StrF /StdCF"), []byte("/StrF /Other"), 1),
	} {
		if got, err := prepare(t.Context(), data, failToOpen(outage)); !errors.Is(err, outage) {
			t.Errorf("%s: got %q and error %#v", name, got.Text, err)
		}
	}
	got, err := prepare(t.Context(), filledForm().bytes(), failToOpen(outage))
	if err != nil || !bytes.Contains(got.Text, []byte("☑ Coffee")) {
		t.Errorf("a form needs no PDFium, but gave %q and error %v", got.Text, err)
	}
}

// With revision 6, the library also opens a file whose owner has no password.
func TestFileThatViewersAskAPasswordForIsRefused(t *testing.T) {
	_, err := Prepare(readFile(t, "testdata/no-owner-password.pdf"))
	wantRefusal(t, err, media.PasswordProtected, "needs a password")
}

func TestTreesThatLoopAreLeft(t *testing.T) {
	f := pagesOf(say("One"))
	f.catalog = "/StructTreeRoot << /K 4 0 R >> /AcroForm << /Fields 4 0 R >> /Names << /EmbeddedFiles << /Kids 4 0 R >> >> /Outlines << /First 5 0 R >>"
	f.extra = []string{"[" + strings.Repeat("<< /S /P /K 4 0 R /Kids 4 0 R >>", 9) + "]", "<< /Title (Loop) /First 5 0 R /Next 5 0 R >>"}
	if got := mustPrepare(t, f.bytes()); string(got.Text) != "--- Page 1 ---\nOne\n" {
		t.Errorf("text is %q", got.Text)
	}
}

// FuzzFile leaves out PDFium, which takes too long to compile for fuzzing.
func FuzzFile(f *testing.F) {
	for _, data := range locatedFiles() {
		f.Add(data)
	}
	for _, c := range meanings() {
		f.Add(c.bytes())
	}
	f.Add(filledForm().bytes())
	f.Add(encrypted(""))
	f.Add(readFile(f, "testdata/aes256.pdf"))
	f.Add(pdftest.BuildObjStm(1, []int{1, 2, 4, 5, 6}, filledForm().objects()...))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := prepare(t.Context(), data, failToOpen(pdfium.ErrDamaged))
		if _, refused := errors.AsType[*media.Refusal](err); err != nil && !refused {
			t.Fatal(err)
		}
		headings := 0
		for line := range bytes.Lines(got.Text) {
			if _, ok := media.ParseHeading(line); ok {
				headings++
			}
		}
		if got.Text != nil && headings != got.Facts.Pages || !utf8.Valid(got.Text) {
			t.Errorf("%d pages gave %q", got.Facts.Pages, got.Text)
		}
		if got.Sendable != nil && len(object.Parse(got.Sendable).Pages(maxPages)) != got.Facts.Pages {
			t.Errorf("%d pages are sent as %q", got.Facts.Pages, got.Sendable)
		}
	})
}

func TestUsualEncryptionNeedsNoPDFium(t *testing.T) {
	const want = "--- Page 1 ---\nRestricted\n"
	check := func(name string, data []byte, want string) {
		if got, err := prepare(t.Context(), data, failToOpen(errors.New("PDFium was started"))); err != nil || string(got.Text) != want || !got.Facts.Encrypted {
			t.Errorf("%s: got %q and error %v", name, got.Text, err)
		}
	}
	for name, spec := range map[string]pdftest.EncryptSpec{"RC4, 40 bits": {R: 2}, "RC4": {R: 3}, "RC4 as a filter": {R: 4}, "AES-128": {R: 4, AES: true}} {
		spec.OwnerPassword = "owner"
		check(name, pdftest.BuildEncrypted(1, spec, pagesOf(say("Restricted")).objects()...), want)
	}
	// This file was encrypted by qpdf. Its comment is an encrypted string.
	check("AES-256", readFile(t, "testdata/aes256.pdf"), want+"[Comment: Too short]\n")
}
