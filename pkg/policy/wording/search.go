package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// AllFiles names the scope of a search with the id "*".
const AllFiles = "the files attached so far"

// Ranked introduces a search's hits.
func Ranked(hits int, where string) Loss {
	switch hits {
	case 0:
		return accepted(wire.ReasonAsAsked, "The search found none of those words in "+where+".")
	case 1:
		return accepted(wire.ReasonAsAsked, "This is only the best keyword match in "+where+".")
	}
	return accepted(wire.ReasonAsAsked, fmt.Sprintf("These are only the %d best keyword matches in %s, best first.", hits, where))
}

// AfterSearch tells the model what to do next, given the number of hits.
func AfterSearch(hits int) string {
	if hits == 0 {
		return "Try other words, in the language of the file."
	}
	return "For more, read nearby pages or lines, or try other words."
}

// Hit puts a hit's text in tags that name its place as a read would. Names and
// values alternate, and those with an empty value are left out.
func Hit(name string, facts *media.Facts, text string, place ...string) string {
	tag, attributes := cmp.Or(wordsFor(facts.Kind).tag, "file"), []string{"name=" + quote(name)}
	for i := 0; i < len(place); i += 2 {
		if place[i+1] != "" {
			attributes = append(attributes, place[i]+"="+quoteUpTo(place[i+1], clauseChars))
		}
	}
	return "<" + tag + " " + strings.Join(attributes, " ") + ">\n" + text + "\n</" + tag + ">"
}

// Origins tells which machine made the text that a hit is from.
func Origins(title string, origin []Loss) (losses []Loss) {
	for _, loss := range origin {
		if loss.Accepted {
			losses = append(losses, about(title, loss))
		}
	}
	return losses
}

func about(title string, loss Loss) Loss {
	// An abbreviation keeps its capital.
	if s := loss.Sentence; len(s) > 1 && 'A' <= s[0] && s[0] <= 'Z' && s[1] >= 'a' {
		loss.Sentence = strings.ToLower(s[:1]) + s[1:]
	}
	loss.Sentence = "As for " + title + ", " + loss.Sentence
	return loss
}

// Why something is not searched.
var (
	NoTextThere  = Reason{wire.ReasonUnreadable, "there is no text there"}
	NotAtHand    = Reason{wire.ReasonOverLimit, "there are too many files and pictures inside, so the later ones must be read one at a time"}
	OnlyOwnText  = Reason{wire.ReasonAsAsked, "find looks only at their text"}
	NotCollected = Reason{wire.ReasonUnreadable, "they are unreadable, are tools' own files, may hold secrets, or are past the limits of a search"}
)

// FewSearched is for files past the most that one search covers.
func FewSearched(most int) Reason {
	return Reason{wire.ReasonOverLimit, fmt.Sprintf("a search covers the latest %d files", most)}
}

// Named gives a file's title, unless nothing is known of it.
func Named(name, title string) string {
	if name == "" {
		return "an earlier file"
	}
	return title
}

// PagesOf names some pages of a file.
func PagesOf(pages []int, title string) string { return PageList(pages) + " of " + title }

// PicturesOf names a file's figures.
func PicturesOf(title string) string { return "pictures in " + title }

// BeyondText names what a file has besides text.
func BeyondText(title string) string { return "pictures or sound in " + title }

// FilesIn names n of a file's members, or all of them if n is 0.
func FilesIn(n int, title string) string {
	if n == 0 {
		return "the files in " + title
	}
	return Count(n, "file") + " in " + title
}

// Gaps gathers what a search did not cover, to be told in few words.
type Gaps struct {
	reasons []Reason
	names   map[Reason][]string
	partial []Loss
}

// Add notes something that is not searched. It does nothing if why is zero.
func (g *Gaps) Add(name string, why Reason) {
	if g.names == nil {
		g.names = map[Reason][]string{}
	}
	names, known := g.names[why]
	if why.Code == "" || known && names[len(names)-1] == name {
		return
	}
	if g.names[why] = append(names, name); !known {
		g.reasons = append(g.reasons, why)
	}
}

// AddLosses notes what a text that is searched leaves out of its file.
func (g *Gaps) AddLosses(title string, origin []Loss, warnings []media.Warning) {
	origin = slices.Clone(origin)
	for _, w := range warnings {
		if w.Code != media.WarnPagesWithoutText && w.Code != media.WarnFiguresLeftOut {
			origin = append(origin, Warned(w))
		}
	}
	for _, loss := range origin {
		if !loss.Accepted {
			g.partial = append(g.partial, about(title, loss))
		}
	}
}

// Why is the reason of the first gap.
func (g *Gaps) Why() Reason {
	if len(g.reasons) == 0 {
		return NoText
	}
	return g.reasons[0]
}

// Losses tells of the gaps.
func (g *Gaps) Losses() (losses []Loss) {
	const mostNamed, mostSentences = 3, 5
	for _, why := range g.reasons {
		names := g.names[why]
		if more := len(names) - mostNamed; more > 0 {
			names = append(names[:mostNamed:mostNamed], strconv.Itoa(more)+" more")
		}
		losses = append(losses, Loss{Code: why.Code, Sentence: "Not searched: " + List(names) + ", because " + why.Clause + "."})
	}
	if losses = append(losses, g.partial...); len(losses) > mostSentences {
		losses = append(losses[:mostSentences], Loss{Code: losses[mostSentences].Code, Sentence: "Other files too were searched only in part, or not at all."})
	}
	return losses
}

// The words of an outline.
const (
	Outline        = "its outline"
	OutlineFollows = "The whole file's outline:"
	ToOutlineAPart = `For more entries, add "pages" or "lines".`
)

// EntriesLeftOut is for an outline that lists only some entries.
func EntriesLeftOut(why Reason) Loss { return because("Some entries are left out", why) }

// Holds lists the paths of a file's members. all also counts the members whose
// paths are not known.
func Holds(paths []string, all int) string {
	if all == 0 {
		return ""
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = literal(line(path, clauseChars))
	}
	if len(names) < all {
		names = append(names, Count(all-len(names), "file")+" that are not named here")
	}
	return "Its members are " + strings.Join(names, ", ") + "."
}

// UnderHeader goes with rows of a table whose header is repeated above them.
func UnderHeader(lines int) string {
	switch lines {
	case 0:
		return ""
	case 1:
		return "The first line repeats the table's header."
	}
	return fmt.Sprintf("The first %d lines repeat the table's header.", lines)
}
