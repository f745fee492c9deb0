package media

import (
	"fmt"
	"math"
)

// Kind is the family of a file, by which an operator accepts and bounds it.
type Kind string

// The kinds of file.
const (
	KindImage  Kind = "image"
	KindPDF    Kind = "pdf"
	KindOffice Kind = "office"
	KindText   Kind = "text"
	KindAudio  Kind = "audio"
	KindVideo  Kind = "video"
	KindOther  Kind = "other"
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{KindImage, KindPDF, KindOffice, KindText, KindAudio, KindVideo, KindOther}
}

func defaultSizes() map[Kind]int64 {
	return map[Kind]int64{
		KindImage:  100_000_000,
		KindPDF:    32_000_000,
		KindOffice: 128 << 20,
		KindText:   128 << 20,
		KindAudio:  2_000_000_000,
		KindVideo:  2_000_000_000,
		KindOther:  128 << 20,
	}
}

// MayRun reports whether a browser could run a file of this kind, as it does
// HTML and SVG.
func (k Kind) MayRun() bool { return k == KindText || k == KindOther }

// Type is a file format.
type Type struct {
	Kind Kind
	MIME string
	// Extensions have their dot; the usual one is first.
	Extensions []string
	// Description is a noun phrase, such as "a ZIP archive".
	Description string
	// Opaque says that no reader looks into it.
	Opaque bool
}

// IsImage reports whether a model copy is made of such a file.
func (t Type) IsImage() bool { return t.Kind == KindImage }

// IsWordless reports whether such a file holds only pictures or sound.
func (t Type) IsWordless() bool { return t.IsImage() || t.Kind == KindAudio || t.Kind == KindVideo }

// IsArchive reports whether such a file is read only for the files in it.
func (t Type) IsArchive() bool { return t.Kind == KindOther && !t.Opaque }

// Extent tells a person how much a file holds, such as "3 pages" or "1:30". It
// is empty if nothing is known.
func (f Facts) Extent() string {
	switch {
	case f.Kind == KindImage:
		return fmt.Sprintf("%d×%d", f.Width, f.Height)
	case f.Kind == KindPDF:
		return count(f.Pages, "page")
	case f.Pages > 0:
		return count(f.Pages, "slide")
	case len(f.Sheets) > 0:
		return count(f.SheetCount(), "sheet")
	case f.Kind == KindOther && f.Members > 0:
		return count(f.Members, "file")
	case f.Kind == KindText && f.Text != nil && f.Text.Lines > 0:
		return count(f.Text.Lines, "line")
	case f.Seconds > 0:
		return clock(int(math.Ceil(f.Seconds)))
	}
	return ""
}

func count(n int, noun string) string { return fmt.Sprintf("%d %s", n, Plural(n, noun)) }

// Plural returns a noun as it is written after the number n. It only adds an s.
func Plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

func clock(seconds int) string {
	if seconds < 3600 {
		return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}
