package offer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
)

const (
	asText, asImage, asSource = "text", "image", "source"
	findBytes                 = 200
	// A longer query is cut, since a backend may pass on a user's whole message.
	searchBytes = 1000
	// A list of listedSheets names may be cut short, so only the text can tell
	// that a sheet does not exist.
	listedSheets = 200
)

// Read holds the arguments of a read_attachment call, checked against the file.
type Read struct {
	pages, lines media.Range
	// column is the character at which the first of the lines is entered, or 0.
	column      int
	sheet, find string
	search      string
	outline     bool
	crop        media.Rect
	as          string
	sql         string
	time        media.Span
}

// narrows reports whether a part of the text is asked for.
func (r Read) narrows() bool { return r.pages != media.Range{} || r.searches() }

// selects reports whether a read keeps to some of the file's own lines.
func (r Read) selects() bool {
	return r.pages != media.Range{} || r.lines != media.Range{} || r.sheet != ""
}

func (r Read) searches() bool {
	return r.lines != media.Range{} || r.sheet != "" || r.find != "" || r.sql != ""
}

func (r Read) wantsText() bool { return r.as == asText || r.searches() }

// arguments lists the names and values with which a model would ask for it.
func (r Read) arguments() []string {
	if r.as == asText {
		r.as = ""
	}
	lines := r.lines.String()
	if r.column > 1 {
		lines = strings.Replace(lines, strconv.Itoa(r.lines.First), fmt.Sprintf("%d:%d", r.lines.First, r.column), 1)
	}
	return []string{"time", r.time.String(), "pages", r.pages.String(), "sheet", r.sheet, "lines", lines, "find", r.find, "as", r.as}
}

// readParser checks what a model wrote, and stops at its first mistake.
type readParser struct {
	Read
	*File
	title   string
	mistake wording.Reason
}

func parseRead(file *File, title string, args map[string]any) (Read, wording.Reason) {
	p, facts := readParser{File: file, title: title}, &file.Facts
	// The other arguments apply to the source, so it takes the text's place first.
	if word(args["as"]) == asSource && facts.Source != nil {
		facts.Text, facts.Figures, facts.Members, p.as = facts.Source, 0, 0, asSource
	}
	for _, name := range slices.Sorted(maps.Keys(args)) {
		switch value := args[name]; {
		case name == "id" || unset(value):
		case name == "pages" && (facts.Pages == 0 || facts.Model != nil && facts.Text == nil):
			p.mistake = wording.Lacks(title, "pages", facts)
		case name == "sheet" && (len(facts.Sheets) == 0 || facts.Text == nil):
			p.mistake = wording.Lacks(title, "sheets", facts)
		case (name == "lines" || name == "find") && facts.Text == nil:
			p.mistake = wording.Lacks(title, "text", facts)
		case name == "search":
			p.parseSearch(value)
		case name == "outline":
			p.parseOutline(value)
		case name == "pages":
			p.pages = p.parseRange(name, scalar(value), facts.Pages)
		case name == "lines":
			p.parseLines(scalar(value))
		case name == "sheet":
			p.parseSheet(value)
		case name == "find":
			p.parseFind(value)
		case name == "sql":
			p.parseSQL(value)
		case name == "crop":
			p.parseCrop(value)
		case name == "time" && !isRecording(facts.Kind):
			p.mistake = wording.Lacks(title, "sound or video", facts)
		case name == "time":
			p.time, p.mistake = parseTime(value, facts.Seconds)
		case name == "as":
			p.parseAs(value)
		default:
			p.mistake = wording.NoSuchArgument(name, facts)
		}
		if p.mistake.Code != "" {
			return Read{}, p.mistake
		}
	}
	switch {
	case p.as == asImage && !file.asDrawn && (p.searches() || p.search != "" || p.outline):
		return Read{}, wording.TextAsImage
	case p.search != "" && (p.find != "" || p.outline), p.find != "" && p.outline:
		return Read{}, wording.OneWay
	case p.outline && file.isListing():
		p.outline, p.lines = false, cmp.Or(p.lines, media.Range{First: 1, Last: facts.Text.Lines})
	}
	// A query names its own sheet, and models often pass it as well.
	if alone := (Read{sql: p.sql, sheet: p.sheet}); p.sql != "" && p.Read != alone {
		return Read{}, wording.SQLAlone
	}
	return p.Read, wording.Reason{}
}

// parseRange reads "3-5", "3", "3-" or a number, and stops it at total.
func (p *readParser) parseRange(name, text string, total int) media.Range {
	from, to, isRange := strings.Cut(strings.ReplaceAll(text, "–", "-"), "-")
	first, firstErr := strconv.Atoi(strings.TrimSpace(from))
	last, lastErr := strconv.Atoi(strings.TrimSpace(to))
	switch {
	case !isRange:
		last, lastErr = first, nil
	case strings.TrimSpace(to) == "":
		last, lastErr = math.MaxInt, nil
	}
	switch {
	case firstErr != nil || lastErr != nil || first < 1 || last < first:
		p.mistake = wording.BadRange(name, total)
	case first > total:
		p.mistake = wording.PastTheEnd(name, total)
	}
	return media.Range{First: first, Last: min(last, total)}
}

// parseLines reads a range whose first line may have a column: "3:5000-9".
func (p *readParser) parseLines(text string) {
	if first, rest, found := strings.Cut(text, ":"); found {
		tail := strings.TrimLeft(rest, "0123456789")
		p.column, _ = strconv.Atoi(strings.TrimSuffix(rest, tail)) // without digits there is no column
		text = first + tail
	}
	p.lines = p.parseRange("lines", text, p.Facts.Text.Lines)
}

func (p *readParser) parseSheet(value any) {
	sheets := p.Facts.Sheets
	if p.sheet = scalar(value); slices.Contains(sheets, p.sheet) {
		return
	}
	i := slices.IndexFunc(sheets, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(p.sheet)) })
	if i >= 0 {
		p.sheet = sheets[i]
	} else if len(sheets) < listedSheets || len(p.sheet) > findBytes {
		p.mistake = wording.NoSuchSheet(&p.Facts)
	}
}

func (p *readParser) parseFind(value any) {
	if p.find = strings.ToValidUTF8(scalar(value), "\uFFFD"); p.find == "" || len(p.find) > findBytes {
		p.mistake = wording.BadPhrase
	}
}

func (p *readParser) parseSearch(value any) {
	if p.search = query(value); p.search == "" {
		p.mistake = wording.BadQuery
	}
}

func (p *readParser) parseOutline(value any) {
	p.outline = word(value) != "false" && word(value) != "0"
	if p.outline && !p.isPDF() && (p.Facts.Text == nil || !p.hasHeadings()) {
		p.mistake = wording.Lacks(p.title, "headings", &p.Facts)
	}
}

func (p *readParser) parseCrop(value any) {
	facts := &p.Facts
	if facts.Model == nil {
		p.mistake = wording.NotAnImage(p.title, facts)
		return
	}
	// A detour through JSON takes any list of numbers, whatever its Go type.
	var n []float64
	data, err := json.Marshal(value)
	if err == nil && json.Unmarshal(data, &n) == nil && len(n) == 4 && min(n[0], n[1]) >= 0 {
		x, y := math.Floor(n[0]), math.Floor(n[1])
		width, height := min(n[2], float64(facts.Width)-x), min(n[3], float64(facts.Height)-y)
		if min(width, height) >= 1 {
			if int(width) < facts.Width || int(height) < facts.Height {
				p.crop = media.Rect{X: int(x), Y: int(y), Width: int(width), Height: int(height)}
			}
			return
		}
	}
	p.mistake = wording.BadCrop(facts)
}

func (p *readParser) parseAs(value any) {
	switch as := word(value); {
	case as == asSource:
		if p.as != asSource && !p.isPlainText() {
			p.mistake = wording.NotHadAs(p.title, as)
		}
	case as != asText && as != asImage:
		p.mistake = wording.BadAs
	case p.isPDF(), p.isVideo(), isRecording(p.Facts.Kind) && as == asText:
		p.as = as
	case as == asImage && p.Facts.Model == nil, as == asText && p.Facts.Text == nil:
		p.mistake = wording.NotHadAs(p.title, as)
	}
}
