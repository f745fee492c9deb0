// Package notebook writes a Jupyter notebook as Markdown: its cells, what they
// printed, and their plots as figures.
package notebook

import (
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/encoded"
	"github.com/attache/attache/pkg/media/internal/figure"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/text"
)

// Prepare reads a notebook in format 3 or 4. One that is not sound JSON is given
// as its source, since it may have been attached to be mended. An error is a
// [*media.Refusal].
func Prepare(data []byte) (media.Prepared, error) {
	source, _ := text.Decode(data, "")
	if source == nil {
		return media.Prepared{}, media.Refuse(media.Corrupt, "the notebook is damaged: it is not text")
	}
	var book notebook
	err := json.Unmarshal(source, &book)
	// Whatever has another type than the format says is left empty.
	_, odd := errors.AsType[*json.UnmarshalTypeError](err)

	var prepared media.Prepared
	if err == nil || odd {
		prepared = markdown.Build(len(source), book.write)
	} else {
		prepared.Facts.Warnings = []media.Warning{{
			Code:    media.WarnTextIncomplete,
			Message: "The notebook is damaged or cut short, so it is shown as its JSON source, without its plots.",
		}}
	}
	if prepared.Source = encoded.Elide(source); prepared.Text == nil {
		prepared.Text = prepared.Source
	}
	return prepared, nil
}

type notebook struct {
	Cells    []cell `json:"cells"`
	Metadata struct {
		Kernel struct {
			Language string `json:"language"`
		} `json:"kernelspec"`
		Language struct {
			Name string `json:"name"`
		} `json:"language_info"`
	} `json:"metadata"`
	// Format 3 keeps its cells here.
	Worksheets []struct {
		Cells []cell `json:"cells"`
	} `json:"worksheets"`
}

type cell struct {
	Type        string            `json:"cell_type"`
	Source      lines             `json:"source"`
	Count       int               `json:"execution_count"`
	Outputs     []output          `json:"outputs"`
	Attachments map[string]bundle `json:"attachments"`

	// These are format 3's.
	Input  lines `json:"input"`
	Prompt int   `json:"prompt_number"`
	Level  int   `json:"level"`
}

// lines is a text that is stored whole or as a list of its lines. Any other
// value is kept as its JSON.
type lines string

func (l *lines) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '[' {
		return l.readList(dec)
	}
	value, err := dec.ReadValue()
	text, isText := appendText(nil, value)
	if !isText {
		text = value
	}
	*l = lines(text)
	return err
}

func (l *lines) readList(dec *jsontext.Decoder) error {
	text, list, allText := make([]byte, 0, 1024), make([]byte, 0, 1024), true
	_, err := dec.ReadToken()
	for err == nil && dec.PeekKind() != ']' {
		var value jsontext.Value
		value, err = dec.ReadValue()
		if list = append(append(list, ','), value...); allText {
			text, allText = appendText(text, value)
		}
	}
	if *l = lines(text); err != nil {
		return err
	} else if !allText {
		*l = lines("[" + string(list[1:]) + "]")
	}
	_, err = dec.ReadToken()
	return err
}

// appendText takes null for an empty string.
func appendText(text []byte, value jsontext.Value) (_ []byte, isText bool) {
	if value.Kind() != '"' {
		return text, value.Kind() == 'n'
	}
	text, _ = jsontext.AppendUnquote(text, value) // half of a surrogate pair becomes U+FFFD
	return text, true
}

func (book *notebook) write(w *markdown.Writer) {
	cells := book.Cells
	for _, sheet := range book.Worksheets {
		cells = append(cells, sheet.Cells...)
	}
	language := strings.ToLower(cmp.Or(book.Metadata.Language.Name, book.Metadata.Kernel.Language))
	for i, c := range cells {
		switch source := string(cmp.Or(c.Source, c.Input)); {
		case c.Type == "markdown":
			w.Verbatim(withMarks(source, c.Attachments, w))
		case c.Type == "heading":
			w.Heading(c.Level, source)
		case c.Type != "code":
			w.Code("", source)
		case strings.TrimSpace(source) != "" || len(c.Outputs) > 0:
			w.Paragraph(c.label(i + 1))
			w.Code(fmt.Sprintf("%.20s", language), source)
			writeOutputs(c.Outputs, w)
		}
	}
}

// label gives both numbers by which people speak of a cell.
func (c cell) label(position int) string {
	if count := cmp.Or(c.Count, c.Prompt); count > 0 {
		return fmt.Sprintf("Cell %d, In [%d]:", position, count)
	}
	return fmt.Sprintf("Cell %d:", position)
}

// pictureStart matches a picture in Markdown or HTML, up to an address that is
// inside the notebook. It stops there, since a pattern is slow over base64.
var pictureStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:!\[([^\]\n]*)\]\(|<img\s[^<>]*?src=["'])(attachment:|data:)`)
})

// withMarks puts marks in place of the pictures that a cell of Markdown holds.
func withMarks(source string, attachments map[string]bundle, w *markdown.Writer) string {
	if !strings.Contains(source, "attachment:") && !strings.Contains(source, "data:") {
		return source // which spares nearly every cell the slow pattern
	}
	var out strings.Builder
	for {
		match := pictureStart().FindStringSubmatchIndex(source)
		if match == nil {
			return out.String() + source
		}
		var p figure.Picture
		closing := ">"
		if match[2] >= 0 {
			p.Description, closing = source[match[2]:match[3]], ")"
		}
		inside, rest, closed := strings.Cut(source[match[4]:], closing)
		if !closed {
			return out.String() + source
		}
		address := strings.TrimSpace(inside[:strings.IndexAny(inside+`"`, `"'`)])
		if name, attached := strings.CutPrefix(address, "attachment:"); attached {
			if attachments[name] == nil {
				name, _ = url.PathUnescape(name)
			}
			p.Read = attachments[name].picture()
		} else {
			p.Read = func() ([]byte, error) { return encoded.DataURL(address), nil }
		}
		out.WriteString(source[:match[0]] + w.Picture(p))
		source = rest
	}
}
