package policy

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

const (
	asText, asImage = "text", "image"
	findBytes       = 200
)

// read holds the arguments of a read_attachment call, checked against the file.
type read struct {
	pages, lines media.Range
	sheet, find  string
	crop         media.Rect
	as           string
}

// narrows reports whether a part of the text is asked for.
func (r read) narrows() bool { return r.pages != media.Range{} || r.searches() }

func (r read) searches() bool { return r.lines != media.Range{} || r.sheet != "" || r.find != "" }

func (r read) wantsText() bool { return r.as == asText || r.searches() }

// parseRead checks what a model wrote. The error says how to correct it.
func (m *mention) parseRead(args map[string]any) (r read, err error) {
	for _, name := range slices.Sorted(maps.Keys(args)) {
		value := args[name]
		if name == "id" || unset(value) {
			continue
		}
		switch name {
		case "pages":
			r.pages, err = m.parsePages(value)
		case "lines":
			r.lines, err = m.parseLines(value)
		case "sheet":
			r.sheet, err = m.parseSheet(value)
		case "find":
			r.find, err = m.parseFind(value)
		case "crop":
			r.crop, err = m.parseCrop(value)
		case "as":
			r.as, err = m.parseAs(value)
		default:
			err = fmt.Errorf("there is no argument %s; %s", literal(line(name, 40)), m.selectors())
		}
		if err != nil {
			return read{}, err
		}
	}
	if r.crop == (media.Rect{Width: m.Facts.Width, Height: m.Facts.Height}) {
		r.crop = media.Rect{}
	}
	if r.as == asImage && r.searches() {
		return read{}, errors.New(`lines and find give text, so leave out either them or "as":"image"`)
	}
	return r, nil
}

// unset is true of what models write for an argument that they do not use.
func unset(value any) bool {
	switch v := value.(type) {
	case string:
		return strings.TrimSpace(v) == ""
	case []any:
		return len(v) == 0
	}
	return value == nil
}

// selectors tells a model which arguments suit the file.
func (m *mention) selectors() string {
	var names []string
	if m.Facts.Kind == media.KindImage {
		names = append(names, "crop")
	}
	if m.Facts.Pages > 0 && m.Facts.Kind != media.KindImage {
		names = append(names, "pages")
	}
	if len(m.Facts.Sheets) > 0 {
		names = append(names, "sheet")
	}
	if m.Facts.Text != nil {
		names = append(names, "lines", "find")
	}
	if len(names) == 0 {
		return "ask for it by id alone"
	}
	return "it takes " + list(names) + ", or id alone"
}

func (m *mention) lacks(what string) error {
	return fmt.Errorf("%s has no %s; %s", m.title, what, m.selectors())
}

func (m *mention) parsePages(value any) (media.Range, error) {
	if m.Facts.Pages == 0 || m.Facts.Kind == media.KindImage {
		return media.Range{}, m.lacks("pages")
	}
	return parseRange("pages", value, m.Facts.Pages)
}

func (m *mention) parseLines(value any) (media.Range, error) {
	if m.Facts.Text == nil {
		return media.Range{}, m.lacks("text")
	}
	lines, err := parseRange("lines", value, m.Facts.Text.Lines)
	if m.Facts.Text.Lines == 1 {
		return media.Range{}, err // Its only line is the file.
	}
	return lines, err
}

// parseRange reads "3-5", "3", "3-" or a number, and stops it at total.
func parseRange(name string, value any, total int) (media.Range, error) {
	text, _ := scalar(value)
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
		return media.Range{}, fmt.Errorf(`%s must be one number or one range, such as "1-%d", counted from 1`, name, max(min(total, 5), 1))
	case first > total:
		return media.Range{}, fmt.Errorf("%s must be within 1-%d", name, total)
	}
	return media.Range{First: first, Last: min(last, total)}, nil
}

func (m *mention) parseSheet(value any) (string, error) {
	sheets := m.Facts.Sheets
	if len(sheets) == 0 || m.Facts.Text == nil {
		return "", m.lacks("sheets")
	}
	name, _ := scalar(value)
	if slices.Contains(sheets, name) {
		return name, nil
	}
	for _, sheet := range sheets {
		if strings.EqualFold(strings.TrimSpace(sheet), strings.TrimSpace(name)) {
			return sheet, nil
		}
	}
	return "", fmt.Errorf("no sheet has that name; it has the %s", m.sheets())
}

func (m *mention) parseFind(value any) (string, error) {
	if m.Facts.Text == nil {
		return "", m.lacks("text")
	}
	phrase, ok := scalar(value)
	if !ok || len(phrase) > findBytes {
		return "", errors.New("find must be one short phrase")
	}
	return strings.ToValidUTF8(phrase, "\uFFFD"), nil
}

func (m *mention) parseCrop(value any) (media.Rect, error) {
	if m.Facts.Kind != media.KindImage {
		return media.Rect{}, fmt.Errorf("crop is for images; for %s, %s", m.title, m.selectors())
	}
	// A detour through JSON takes any list of numbers, whatever its Go type.
	var n []float64
	data, err := json.Marshal(value)
	if err == nil && json.Unmarshal(data, &n) == nil && len(n) == 4 && min(n[0], n[1]) >= 0 {
		x, y := math.Floor(n[0]), math.Floor(n[1])
		width, height := min(n[2], float64(m.Facts.Width)-x), min(n[3], float64(m.Facts.Height)-y)
		if min(width, height) >= 1 {
			return media.Rect{X: int(x), Y: int(y), Width: int(width), Height: int(height)}, nil
		}
	}
	return media.Rect{}, fmt.Errorf("crop must be four numbers (x, y, width, height) in pixels, within %s", pixels(m.Facts.Width, m.Facts.Height))
}

func (m *mention) parseAs(value any) (string, error) {
	as, _ := scalar(value)
	switch kind, as := m.Facts.Kind, strings.ToLower(strings.TrimSpace(as)); {
	case as != asText && as != asImage:
		return "", errors.New(`as must be "text" or "image"`)
	case kind == media.KindPDF:
		return as, nil
	case as == asImage && kind == media.KindImage, as == asText && m.Facts.Text != nil:
		return "", nil
	default:
		return "", fmt.Errorf(`%s cannot be had as %s; leave out "as"`, m.title, as)
	}
}

// scalar gives a string or a number as text.
func scalar(value any) (string, bool) {
	switch v := value.(type) {
	case string:
		return v, true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case int, int64, json.Number:
		return fmt.Sprint(v), true
	}
	return "", false
}

// nextCall names the call that gets more, if the model can make it.
func (m *mention) nextCall(r read) string {
	if !m.readTool && !m.reading {
		return ""
	}
	call := `{"id":"` + m.ID + `"`
	add := func(given bool, name, value string) {
		if given {
			call += `,"` + name + `":` + literal(value)
		}
	}
	add(r.pages != media.Range{}, "pages", r.pages.String())
	add(r.sheet != "", "sheet", r.sheet)
	add(r.lines != media.Range{}, "lines", r.lines.String())
	add(r.find != "", "find", r.find)
	add(r.as == asImage && !r.searches(), "as", r.as)
	return "To read on, call " + wire.ReadToolName + " with " + call + "}."
}
