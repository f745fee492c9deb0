package policy

import (
	"slices"
	"strings"

	"github.com/attache/attache/pkg/wire"
)

// history resolves references in order, and feeds them to the fold.
type history struct {
	*scope
	fold  fold
	files map[string]File
	// attached holds the ids that have stood without a read. A model chooses
	// the id of a read, and may choose only among these.
	attached map[string]bool
	// latest is the last entry for each content, and names counts entries by name.
	latest map[content]*entry
	names  map[string]int
}

// content is the same for two mentions that would send the same thing.
type content struct {
	sha256 string
	read   read
}

func newHistory(s *scope, files map[string]File) *history {
	return &history{
		scope: s, fold: fold{capacity: &s.capacity}, files: files,
		attached: map[string]bool{}, latest: map[content]*entry{}, names: map[string]int{},
	}
}

func (h *history) plan(refs []wire.Ref) []slot {
	slots := make([]slot, 0, len(refs))
	for len(refs) > 0 {
		h.fold.turn = refs[0].Turn
		n := 1
		for n < len(refs) && refs[n].Turn == h.fold.turn {
			n++
		}
		hasToolResult := slices.ContainsFunc(refs[:n], func(ref wire.Ref) bool { return ref.In == wire.InToolResult })
		for _, ref := range refs[:n] {
			id := strings.TrimPrefix(ref.ID, wire.RefPrefix)
			m := h.resolve(id, ref.Read)
			m.inToolResult, m.besideToolResult = ref.In == wire.InToolResult, hasToolResult
			s := h.place(m)
			s.id, s.turn = id, ref.Turn
			slots = append(slots, s)
		}
		h.fold.end()
		refs = refs[n:]
	}
	return slots
}

func (h *history) resolve(id string, args map[string]any) *mention {
	if args != nil && !h.attached[id] {
		m := h.mention(File{})
		m.reading, m.mistake = true, "no attachment in this conversation has that id; copy an id exactly as it is shown"
		return m
	}
	h.attached[id] = true
	file, found := h.files[id]
	if !found {
		file = File{Absence: whyMissing}
	}
	file.ID = id
	m := h.mention(file)
	if m.reading = args != nil; m.reading && file.Absence == "" {
		var err error
		if m.read, err = m.parseRead(args); err != nil {
			m.mistake = err.Error()
		}
	}
	return m
}

// place makes a mention an echo of content that is still sent in full and in as
// good a form, or else an entry of its own.
func (h *history) place(m *mention) slot {
	forms := m.ladder()
	key := content{m.Original.SHA256, m.read}
	sendsWhole := slices.ContainsFunc(forms, func(f form) bool { return f.whole })
	if e := h.latest[key]; e != nil && sendsWhole && e.forms[e.at].whole && e.forms[e.at].as == forms[0].as {
		echo := newEcho(m, e, h.names[e.Name], forms)
		h.fold.echo(e, &echo.cost, &forms[len(forms)-1].cost)
		return slot{entry: e, echo: echo}
	}
	if !m.reading {
		h.names[m.Name]++
	}
	e := &entry{mention: m, forms: forms, namesake: h.names[m.Name]}
	if sendsWhole && key.sha256 != "" {
		h.latest[key] = e
	}
	h.fold.admit(e)
	return slot{entry: e}
}

// echo is a mention of content that an earlier one sends.
type echo struct {
	pointer view
	// note and stub are for when the earlier mention no longer sends it in full.
	note, stub view
	cost       load
}

func newEcho(m *mention, first *entry, namesakes int, forms []form) *echo {
	target := first.title
	if namesakes > 1 && !m.readTool {
		target = "the " + ordinal(first.namesake) + " attachment named " + target
	}
	var e echo
	same := "It is the same as " + target + ", which is already in this conversation, so it is not repeated."
	if m.read != (read{}) {
		same = "The same read of it is already in this conversation, so it is not repeated."
	}
	e.pointer.say(remark("Attachment "+m.title+".", e.pointer.disclose(same)))
	e.note = m.write(&forms[len(forms)-2], whyNoRoom, nil)
	e.stub = m.write(&forms[len(forms)-1], whyNoRoom, nil)
	for r := range resources {
		e.cost[r] = max(e.pointer.cost[r], e.note.cost[r])
	}
	return &e
}

func (e *echo) outcome(first outcome) outcome {
	switch {
	case first.stub:
		return outcome{view: e.stub, as: wire.AsNote}
	case !first.whole:
		return outcome{view: e.note, as: wire.AsNote}
	}
	o := outcome{view: e.pointer, as: first.as}
	o.coverage, o.losses = first.coverage, slices.Concat(e.pointer.losses, first.losses)
	return o
}
