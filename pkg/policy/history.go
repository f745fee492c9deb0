package policy

import (
	"slices"

	"github.com/attache/attache/pkg/media"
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
	var previous []wire.Ref
	for len(refs) > 0 {
		n := 1
		for n < len(refs) && refs[n].Turn == refs[0].Turn {
			n++
		}
		h.fold.turn = refs[0].Turn
		nearResults := hasResults(refs[:n]) || h.mergesWithResults(previous)
		for _, ref := range refs[:n] {
			id := wire.ParseRef(ref.ID)
			m := h.resolve(id, ref.Read)
			m.inToolResult, m.besideToolResult = ref.In == wire.InToolResult, nearResults || ref.In == wire.AfterToolResult
			s := h.place(m)
			s.id, s.turn = id, ref.Turn
			slots = append(slots, s)
		}
		h.fold.end()
		previous, refs = refs[:n], refs[n:]
	}
	return slots
}

func hasResults(refs []wire.Ref) bool {
	return slices.ContainsFunc(refs, func(ref wire.Ref) bool { return ref.In == wire.InToolResult })
}

// mergesWithResults reports whether the turn comes straight after tool results,
// which Converse would merge it into. Where not even text may stand beside
// them, the caller has had to put a reply between.
func (h *history) mergesWithResults(previous []wire.Ref) bool {
	return hasResults(previous) && previous[0].Turn == h.fold.turn-1 &&
		slices.Contains(h.abilities.BesideToolResult, media.KindText)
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

// place makes a mention an echo of content that is still sent in full, or else
// an entry of its own.
func (h *history) place(m *mention) slot {
	forms := m.ladder()
	key := content{m.Original.SHA256, m.read}
	sendsWhole := key.sha256 != "" && slices.ContainsFunc(forms, func(f form) bool { return f.whole })
	if e := h.latest[key]; sendsWhole && e != nil && e.serves(m) {
		echo := newEcho(m, forms, h.refer(e))
		h.fold.echo(e, &echo.cost, &echo.stub.cost)
		return slot{entry: e, echo: echo}
	}
	if !m.reading {
		h.names[m.Name]++
	}
	e := &entry{mention: m, forms: forms, namesake: h.names[m.Name]}
	if sendsWhole {
		h.latest[key] = e
	}
	h.fold.admit(e)
	return slot{entry: e}
}

// serves reports whether an entry still sends all that a new mention of its
// content would.
func (e *entry) serves(m *mention) bool {
	f := &e.forms[e.at]
	// A read of a long text stops sooner than an attachment does.
	shorter := e.reading && !m.reading && f.as == wire.AsText && len(f.needs) > 0
	return f.whole && e.at <= e.first && !shorter
}

// refer names an entry so that it cannot be taken for another: every pasted
// screenshot is called image.png.
func (h *history) refer(e *entry) string {
	if h.names[e.Name] > 1 && !h.readTool {
		return "the " + ordinal(e.namesake) + " attachment named " + e.title
	}
	return e.title
}
