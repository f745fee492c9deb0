package markdown

import (
	"slices"
	"strings"
	"unicode"
)

// Style is the formatting that changes what text means. Bold, italics and
// colour do not, and are dropped.
type Style struct {
	Link   string
	Script Script
	Struck bool
	Hidden bool
}

// Script says whether text is raised or lowered.
type Script int8

// The scripts.
const (
	Subscript Script = iota - 1
	Baseline
	Superscript
)

// ScriptAt gives the script of text that is raised by an amount such as
// "30000", "-25%" or "sub".
func ScriptAt(rise string) Script {
	switch {
	case strings.HasPrefix(rise, "-"), strings.HasPrefix(rise, "sub"):
		return Subscript
	case strings.HasPrefix(rise, "super"), rise != "" && rise[0] >= '1' && rise[0] <= '9':
		return Superscript
	}
	return Baseline
}

// Runs joins pieces of styled text. Neighbours in one style are marked up once.
type Runs struct {
	text  []byte
	style Style
	// runStart is where the text in the current style begins.
	runStart int
}

// Add appends text in a style.
func (r *Runs) Add(text string, style Style) {
	if text != "" && style != r.style {
		r.endRun()
		r.style = style
	}
	r.text = append(r.text, text...)
}

// Len is the number of bytes gathered.
func (r *Runs) Len() int { return len(r.text) }

func (r *Runs) String() string {
	r.endRun()
	return string(r.text)
}

// endRun marks up the text in the current style, inside its spaces.
func (r *Runs) endRun() {
	if r.style != (Style{}) {
		run := string(r.text[r.runStart:])
		if core := strings.TrimSpace(run); core != "" {
			before, after, _ := strings.Cut(run, core)
			r.text = append(r.text[:r.runStart], before+r.style.apply(core)+after...)
		}
	}
	r.runStart = len(r.text)
}

func (s Style) apply(text string) string {
	switch s.Script {
	case Superscript:
		text = script(text, "^", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾,")
	case Subscript:
		text = script(text, "_", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎,")
	}
	if s.Struck {
		text = "~~" + text + "~~"
	}
	// A link says nothing if it leads within the file, or if its text is its address.
	if s.Link != "" && s.Link[0] != '#' && bareAddress(s.Link) != bareAddress(text) {
		text = "[" + text + "](" + strings.ReplaceAll(s.Link, " ", "%20") + ")"
	}
	if s.Hidden {
		text = "[Hidden text: " + text + "]"
	}
	return text
}

// bareAddress drops the parts of an address that people leave out when they write it.
func bareAddress(address string) string {
	for _, start := range [...]string{"mailto:", "tel:", "https://", "http://", "www."} {
		address = strings.TrimPrefix(address, start)
	}
	return strings.TrimSuffix(address, "/")
}

// script keeps 10² from reading as 102. Figures become their small forms, and
// other text gets a sign, except for the endings of ordinals such as 1st, and
// citations such as [1].
func script(text, sign, small string) string {
	const figures = "0123456789+-−=(),"
	if strings.Trim(text, figures) == "" {
		from, to := []rune(figures), []rune(small)
		return strings.Map(func(r rune) rune { return to[slices.Index(from, r)] }, text)
	}
	ordinal := sign == "^" && slices.Contains([]string{"st", "nd", "rd", "th", "er", "re", "e", "ème"}, text)
	citation := sign == "^" && text[0] == '[' && text[len(text)-1] == ']'
	if ordinal || citation || !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return text
	}
	return sign + "{" + text + "}"
}
