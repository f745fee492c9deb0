package policy

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// mention is one reference, resolved.
type mention struct {
	*scope
	File
	// quoted is the file's name made safe, and title names it to the model.
	quoted, title string

	inToolResult, besideToolResult bool

	// reading says that the model asked for the file, with these arguments or
	// else with a mistake, which is a clause that says how to correct it.
	reading bool
	read    read
	mistake string
}

func (s *scope) mention(file File) *mention {
	quoted := quote(file.Name)
	m := &mention{scope: s, File: file, quoted: quoted, title: quoted}
	if s.readTool && file.Absence == "" {
		m.title += " (id " + file.ID + ")"
	}
	return m
}

// write composes a form, and moves it if its media cannot stand in this place.
func (m *mention) write(f *form, why string, s *Supplies) view {
	v := f.compose(why, s)
	if slices.ContainsFunc(v.pieces, func(p Piece) bool { return !m.canStand(p.Kind) }) {
		v.move()
		if m.canStand(media.KindText) {
			v.say(remark("The content of " + m.title + " follows in a user message below."))
		}
	}
	return v
}

func (m *mention) canStand(kind media.Kind) bool {
	if m.inToolResult {
		return kind == media.KindText || slices.Contains(m.abilities.InToolResult, kind)
	}
	return !m.besideToolResult || slices.Contains(m.abilities.BesideToolResult, kind)
}

// labelled adds a PDF or a recording with its label. On Converse the label goes
// last, where a cache point may follow it.
func (m *mention) labelled(v *view, label string, p Piece, cost load) {
	p.FileID = m.ID
	if m.Format == wire.BedrockConverse {
		v.addMedia(p, cost)
		v.say(remark("Above:", label))
		return
	}
	v.say(remark(label))
	v.addMedia(p, cost)
}

func (m *mention) need(r media.Rendition) Need { return Need{FileID: m.ID, Rendition: r} }

// note is the form that describes a file and says why that is all.
func (m *mention) note(usable bool) form {
	return form{as: wire.AsNote, compose: func(why string, _ *Supplies) (v view) {
		if m.mistake != "" {
			v.say(remark(v.disclose("Nothing was read: " + why + ".")))
			return v
		}
		loss := v.loseBecause("Its content is not included", why)
		if m.Facts.Kind == media.KindOther {
			loss = join(loss, v.warn(m.Facts.Warnings))
		}
		v.say(remark(m.summary(), loss, m.advice(why, usable)))
		return v
	}}
}

// advice tells a model what to do about a file that it did not get.
func (m *mention) advice(why string, usable bool) string {
	switch {
	case m.reading && why == whyNoRoom:
		return "If you still need it, read less at a time."
	case m.reading && usable:
		return "Try again with other arguments."
	case usable && m.readTool:
		return "To see it, call " + wire.ReadToolName + ` with {"id":"` + m.ID + `"}.`
	case why == whyNoRoom:
		return "Do not guess at it; if you need it, ask for it again."
	}
	return "Do not guess at it."
}

func (m *mention) stub() form {
	return form{as: wire.AsNote, compose: func(why string, _ *Supplies) (v view) {
		v.loseBecause("It is left out", why)
		v.say("[Attachment left out]")
		return v
	}}
}

// summary is a sentence that names and describes the file.
func (m *mention) summary() string {
	switch {
	case m.Name == "":
		return "A file was attached here."
	case m.Absence != "":
		return "Attachment " + m.title + "."
	}
	f := &m.Facts
	var details []string
	switch f.Kind {
	case media.KindImage:
		details = []string{"an image", pixels(f.Width, f.Height)}
	case media.KindAudio:
		details = []string{"a recording", m.duration()}
	case media.KindVideo:
		details = []string{"a video", m.duration()}
	case media.KindPDF:
		details = []string{"a PDF", m.extent()}
	case media.KindOffice:
		details = []string{"an Office document", m.extent(), m.sheets()}
	case media.KindText:
		details = []string{"a text file", m.extent()}
	default:
		details = []string{clause(f.Description)}
	}
	details = append(slices.DeleteFunc(details, func(d string) bool { return d == "" }), media.FormatSize(m.Original.Size))
	return "Attachment " + m.title + ": " + strings.Join(details, ", ") + "."
}

// extent counts the file's pages, slides or lines.
func (m *mention) extent() string {
	switch {
	case m.Facts.Pages > 0:
		return count(m.Facts.Pages, m.pageNoun())
	case m.Facts.Text != nil:
		return count(m.Facts.Text.Lines, "line")
	}
	return ""
}

func (m *mention) pageNoun() string {
	if m.Facts.Kind == media.KindOffice {
		return "slide"
	}
	return "page"
}

func (m *mention) sheets() string {
	const mostNamed = 50
	all := m.Facts.Sheets
	if len(all) == 0 {
		return ""
	}
	var names []string
	for _, name := range all[:min(len(all), mostNamed)] {
		names = append(names, literal(name))
	}
	if more := len(all) - mostNamed; more > 0 {
		names = append(names, count(more, "other"))
	}
	return plural(len(all), "sheet") + " " + list(names)
}

func (m *mention) duration() string {
	if m.Facts.Seconds <= 0 {
		return ""
	}
	return (time.Duration(min(max(int64(math.Round(m.Facts.Seconds)), 1), m.seconds())) * time.Second).String()
}
