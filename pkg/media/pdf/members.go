package pdf

import (
	"cmp"
	"errors"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/member"
	"github.com/attache/attache/pkg/media/internal/unpack"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// members gathers the files that are embedded in a PDF.
type members struct {
	all   []media.Member
	paths member.Paths
	// added holds the numbers of their streams.
	added map[int]bool
	// allowance is how much may still be unpacked.
	allowance int
}

// findMembers also names each file in the text: a file that is pinned to a page on
// that page, and the others, such as those of a portfolio, on the first.
func findMembers(doc *document, size int, pages []page) ([]media.Member, error) {
	m := members{paths: member.Paths{}, added: map[int]bool{}, allowance: int(unpack.Allowance(size))}
	name := func(p *page, file object.Value) {
		if path, ok := m.add(file); ok {
			p.notes = append(p.notes, note("Embedded file", path))
		}
	}
	for i := range pages {
		for _, file := range pages[i].files {
			name(&pages[i], file)
		}
	}
	for _, file := range doc.Root().Key("Names", "EmbeddedFiles").Names() {
		name(&pages[0], file)
	}
	for file := range doc.Root().Key("AF").Items() {
		name(&pages[0], file)
	}
	if len(m.all) > member.Max {
		return nil, member.TooMany()
	}
	return m.all, nil
}

// add reports false for a file that is kept elsewhere, or was added before.
func (m *members) add(file object.Value) (path string, ok bool) {
	stream := file.Key("EF", "UF")
	if !stream.IsStream() {
		stream = file.Key("EF", "F")
	}
	if !stream.IsStream() || m.added[stream.Number] || len(m.all) > member.Max {
		return "", false
	}
	// A name may have the folders of its author's disk.
	name := cmp.Or(file.Key("UF").Text(), file.Key("F").Text())
	path = m.paths.Add(name[strings.LastIndexAny(name, `/\`)+1:])
	// The size that a file states need not be there, or true.
	limit := m.allowance
	data, err := stream.Decode(limit)
	size, refusal := len(data), memberRefusal(err)
	m.added[stream.Number], m.allowance = true, m.allowance-size
	m.all = append(m.all, media.Member{Path: path, Size: int64(size), Read: func() ([]byte, error) {
		if refusal != nil {
			return nil, refusal
		}
		return stream.Decode(limit)
	}})
	return path, true
}

func memberRefusal(err error) *media.Refusal {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, object.ErrTooLarge):
		return unpack.TooLarge()
	case errors.Is(err, object.ErrFilter):
		return media.Refuse(media.UnsupportedEncoding, "the file is packed in a way that cannot be read")
	}
	return media.Refuse(media.Corrupt, "the file is damaged")
}
