package pdf

import (
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// page is what has been read of one page.
type page struct {
	text    string
	titles  []title
	margins []margin
	// edits are made when the text is written.
	edits []edit
	// bodySize is the size of most of its type, or 0 if sizes cannot be trusted.
	bodySize float64
	// notes follow the text, a line each.
	notes []string
	files []object.Value
	state state
	// shown is how many characters it shows, and dropped how many of them the
	// first reader could not name for certain.
	shown, dropped int
	// searched says that its content is known to hold no photo.
	searched bool
	// bare says that its only text, if any, is a little in its margins: a page
	// number, or the stamp of a scanner or a court.
	bare      bool
	hasImages bool
	// plain says that it is known to draw no image, line or shape.
	plain bool
}

// What counts as a bare page: the margin's share of the page, and the most text in the margin.
const (
	marginShare   = 0.075
	maxStampBytes = 200
)

// state says how far a page's text can be trusted.
type state uint8

const (
	sound     state = iota
	doubtful        // the first reader met something odd
	unmapped        // some fonts do not say which characters they draw
	nameless        // as unmapped, and the second reader could name no more
	damaged         // its content is broken
	overLimit       // it holds more than is safe to read
	unread          // no reader has got to it
)

func unreadPages(n int) []page {
	pages := make([]page, n)
	for i := range pages {
		pages[i].state = unread
	}
	return pages
}

// size is about how many bytes the page adds to the text.
func (p page) size() int {
	const aFile = 64
	n := len(p.text) + aFile*len(p.files)
	for _, note := range p.notes {
		n += len(note)
	}
	return n
}

// lost reports whether some of the page's text is known to be missing.
func (p page) lost() bool { return p.state > doubtful }

// withoutText reports whether only a picture of the page would show what is on it.
func (p page) withoutText() bool {
	hasOnlyNotes := len(p.notes) > 0 && p.plain && !p.lost()
	return p.text == "" && !hasOnlyNotes || p.bare && (p.hasImages || p.lost())
}

func (p page) hasComments() bool {
	return slices.ContainsFunc(p.notes, func(note string) bool { return strings.HasPrefix(note, "["+commentLabel) })
}

// isGarbled recognises a font that numbers its glyphs in order of first use,
// and has no map to characters.
func isGarbled(text string) bool {
	const shortest = 40
	return len(text) >= shortest && (isMostlySigns(text) || isMostlyDingbats(text))
}

// isMostlySigns reports whether the commonest letters read as the first signs
// of ASCII.
func isMostlySigns(text string) bool {
	total, kinds := 0, 0
	for _, sign := range `!"#$%&'*+` {
		n := strings.Count(text, string(sign))
		total += n
		if 100*n > len(text) {
			kinds++
		}
	}
	return kinds >= 7 && 5*total > len(text)
}

// isMostlyDingbats finds glyphs that are named a1, a2 and so on, as Ghostscript
// and dvips name them. Those are also the names of ✁, ✂ and so on.
func isMostlyDingbats(text string) bool {
	const first, last = '✁', '➾'
	total, kinds := 0, map[rune]bool{}
	for _, r := range text {
		if first <= r && r <= last {
			total, kinds[r] = total+len("✁"), true
		}
	}
	return len(kinds) >= 10 && 2*total > len(text)
}
