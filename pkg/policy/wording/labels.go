package wording

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media"
)

// Whole remarks and messages.
const (
	// Placeholder is all that is left of a file when even notes do not fit.
	Placeholder = "[Attachment left out]"
	// Spacer is an assistant message, for APIs that take no user content
	// straight after a tool result.
	Spacer = "(Waiting for the files.)"
	// MovedLead starts a message of moved pieces, so that a model does not take
	// what a tool returned for the user's words.
	MovedLead = "[These files go with the message above. They are not a new request.]"
	// Above starts a label that follows its file.
	Above = "Above:"
	// Padded follows the label of an image that was too thin for the model.
	Padded = "A white margin was added."
	// Matches is the coverage of a find.
	Matches = "the result of a search"
)

// Title names a file to the model. Its id is left out if it is empty.
func Title(name, id string) string {
	if id == "" {
		return quote(name)
	}
	return quote(name) + " (id " + id + ")"
}

// Namesake tells apart files with one title: every pasted screenshot is called
// image.png.
func Namesake(n int, title string) string { return "the " + ordinal(n) + " attachment named " + title }

// Label introduces a file: `Image "a.png", 200x200.` The detail may be empty.
func Label(noun, title, detail string) string {
	if detail != "" {
		title += ", " + detail
	}
	return noun + " " + title + "."
}

// PageLabel stands before a page's image.
func PageLabel(n int) string { return "[Page " + strconv.Itoa(n) + "]" }

// Moved stands in for content that cannot stand where its reference does.
func Moved(title string) string {
	return Remark("The content of " + title + " follows in a user message below.")
}

// Tags gives the tags around a file's text. Its id is left out if it is empty.
func Tags(name, id string, facts *media.Facts) (open, end string) {
	words := wordsFor(facts.Kind)
	open = "<" + words.tag + " name=" + quote(name)
	if facts.Pages > 0 {
		open += " " + words.page + `s="` + strconv.Itoa(facts.Pages) + `"`
	}
	if id != "" {
		open += ` id="` + id + `"`
	}
	return open + ">\n", "\n</" + words.tag + ">"
}

// ImageCoverage says what a rendition of an image shows or, if r is zero, its
// model copy.
func ImageCoverage(facts *media.Facts, r media.Rendition) string {
	original := pixels(facts.Width, facts.Height)
	switch c := r.Crop; {
	case c != media.Rect{}:
		return fmt.Sprintf("the %s region at %d,%d of %s", pixels(c.Width, c.Height), c.X, c.Y, original)
	case r.Tiles > 1:
		return fmt.Sprintf("%s in %d tiles from top to bottom", original, r.Tiles)
	case r.Form != "":
		// The exact size is not known until it is made, and must not move the plan.
		return fmt.Sprintf("%s shown at up to %d pixels a side", original, r.MaxDimension)
	case facts.Model.Width != facts.Width || facts.Model.Height != facts.Height:
		return original + " scaled to " + pixels(facts.Model.Width, facts.Model.Height)
	}
	return original
}

// TextCoverage says what a passage shows. byLine says that lines were asked for.
func TextCoverage(facts *media.Facts, p media.Passage, byLine bool) string {
	lines := Span("line", p.Lines, facts.Text.Lines)
	switch {
	case p.MidLine && p.Lines.Len() == 1:
		lines = Span("character", media.Range{First: max(p.Column, 1), Last: p.Stop}, p.LineLength) + " on line " + p.Lines.String()
	case p.Column > 0:
		lines += ", from character " + strconv.Itoa(p.Column)
	}
	if p.MidLine && p.Lines.Len() > 1 {
		lines += fmt.Sprintf(", up to character %d of %d on the last", p.Stop, p.LineLength)
	}
	if p.Pages.Len() <= 0 || facts.Pages == 0 {
		return lines
	}
	paged := Span(wordsFor(facts.Kind).page, p.Pages, facts.Pages)
	if p.Cut || byLine {
		return lines + ", in " + paged
	}
	return paged
}

// StartCoverage is for the start of a text that has not been cut yet.
func StartCoverage(tokens int) string { return "the first " + Count(tokens, "token") + " at most" }

// ScanCoverage adds some pages' images to a text's coverage, which may be empty.
func ScanCoverage(text string, drawn []int, total int) string {
	if text == "" {
		return PageList(drawn) + " of " + strconv.Itoa(total)
	}
	return text + ", with images of " + PageList(drawn)
}

// OverBudget warns of a request in which not even placeholders fit.
var OverBudget = media.Warning{Code: "over_budget", Message: "Every file is left out, but even the remarks that say so are over the budget."}

// NoProfile warns of models that got the cautious profile.
func NoProfile(models []string) media.Warning {
	return media.Warning{Code: "unknown_model", Message: "There is no profile for " + strings.Join(models, ", ") + ", so cautious limits are used. Add a profile with the profiles setting."}
}

// GuessedProfile warns of models that only a wide pattern matched.
func GuessedProfile(models []string) media.Warning {
	return media.Warning{Code: "guessed_model", Message: "The profile of " + strings.Join(models, ", ") + " is guessed from the model family in its name. Check it with attache probe, and confirm it in the profiles setting."}
}
