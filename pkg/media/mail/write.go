package mail

import (
	"bytes"
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/detect"
	"github.com/attache/attache/pkg/media/internal/encoded"
	"github.com/attache/attache/pkg/media/internal/figure"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/internal/member"
	"github.com/attache/attache/pkg/media/internal/rtf"
	"github.com/attache/attache/pkg/media/internal/webpage"
	"github.com/attache/attache/pkg/media/text"
)

// writer gives the header, the names of the attachments, and then the body.
type writer struct {
	*message
	w *markdown.Writer
	// byAddress finds a part by whatever the body may call it.
	byAddress map[string]*part
}

func (m *message) prepare() (media.Prepared, error) {
	var members []media.Member
	prepared := markdown.Build(m.bodySize(), func(w *markdown.Writer) {
		for _, warning := range m.warnings {
			w.Warn(warning.Code, warning.Message)
		}
		// Only the body tells which files are pictures in it.
		body := w.SetAside((&writer{message: m, w: w}).writeBody)
		members = m.members()
		w.Verbatim(m.header(members))
		w.Place(body)
	})
	if len(members) > member.Max {
		return media.Prepared{}, member.TooMany()
	}
	prepared.Members = members
	return prepared, nil
}

func (m *message) bodySize() (size int) {
	for _, p := range m.parts {
		if p.role == body {
			size += int(p.size)
		}
	}
	return size
}

func (m *message) header(members []media.Member) string {
	var header strings.Builder
	for _, f := range m.fields {
		// No value can start a line, and so pass for another field.
		if value := strings.Join(strings.Fields(f.value), " "); value != "" {
			header.WriteString(f.name + ": " + value + "\n")
		}
	}
	for _, file := range members {
		header.WriteString("Attachment: " + file.Path + " [" + media.FormatSize(file.Size) + "]\n")
	}
	return header.String()
}

func (m *message) members() []media.Member {
	var wanted, listed []media.Member
	paths := member.Paths{}
	for _, p := range m.parts {
		if p.role == body || p.shown {
			continue
		}
		file := media.Member{Path: paths.Add(p.fileName()), Size: p.size, ListedOnly: p.role == support, Read: p.read}
		if file.ListedOnly {
			listed = append(listed, file)
		} else {
			wanted = append(wanted, file)
		}
	}
	return append(wanted, listed...)
}

// fileName has no folders, which some programs send with a name.
func (p *part) fileName() string {
	if name := p.name[strings.LastIndexAny(p.name, `/\`)+1:]; strings.TrimSpace(name) != "" {
		return name
	}
	if extensions := media.TypeOf(p.mime).Extensions; len(extensions) > 0 {
		return "attachment" + extensions[0]
	}
	return "attachment"
}

func (w *writer) writeBody() {
	w.byAddress = map[string]*part{}
	for _, p := range w.parts {
		if p.role != body {
			w.byAddress["cid:"+p.name] = cmp.Or(w.byAddress["cid:"+p.name], p)
			w.byAddress["cid:"+p.id], w.byAddress[p.address] = p, p
		}
	}
	delete(w.byAddress, "")
	for _, p := range w.parts {
		// A picture with an id may yet be placed by a later piece of the body.
		if p.role == body {
			w.writePiece(p)
		} else if p.role == inline && p.id == "" {
			w.writeUnplaced(p)
		}
	}
	for _, p := range w.parts {
		if p.role == inline {
			w.writeUnplaced(p)
		}
	}
}

// writeUnplaced shows a picture that the body does not refer to.
func (w *writer) writeUnplaced(p *part) {
	if p.shown {
		return
	}
	if picture := p.picture(); picture.Read != nil {
		picture.Description = p.name
		w.w.Paragraph(w.w.Picture(picture))
	}
}

func (w *writer) writePiece(p *part) {
	content, _ := p.read() // a body is in memory
	if p.mime == "text/rtf" {
		w.writeRTF(content)
		return
	}
	charset := cmp.Or(p.charset, w.charset)
	if encoded.IsUTF8(content) {
		charset = ""
	}
	decode := text.Decode
	if p.mime == "text/html" {
		decode = webpage.Decode
	}
	decoded, facts := decode(content, charset)
	for _, warning := range facts.Warnings {
		w.w.Warn(warning.Code, warning.Message)
	}
	switch {
	case decoded == nil && len(bytes.TrimSpace(content)) > len("\uFEFF"):
		w.w.Warn(media.WarnTextIncomplete, damagedBody)
	case p.mime == "text/html":
		webpage.Write(decoded, w.w, webpage.Options{Picture: w.pictureAt})
	default:
		w.w.Verbatim(w.withMarks(string(decoded)))
	}
}

func (w *writer) writeRTF(content []byte) {
	if rtf.WrapsHTML(content) {
		webpage.Write(rtf.UnwrapHTML(content, w.w), w.w, webpage.Options{Picture: w.pictureAt})
	} else if rtf.Read(content, w.w) != nil {
		w.w.Warn(media.WarnTextIncomplete, damagedBody)
	}
}

const damagedBody = "The message's body is damaged, so some or all of it is left out."

// pictureMention is how Outlook marks a picture in plain text.
var pictureMention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[cid:[^\]\s]+\]`) })

func (w *writer) withMarks(plain string) string {
	return pictureMention().ReplaceAllStringFunc(plain, func(mention string) string {
		return w.w.Picture(w.pictureAt(strings.Trim(mention, "[]")))
	})
}

func (w *writer) pictureAt(address string) figure.Picture {
	unescaped, _ := url.PathUnescape(address)
	if p := cmp.Or(w.byAddress[address], w.byAddress[unescaped]); p != nil {
		picture := p.picture()
		picture.Name = address
		return picture
	}
	return figure.Picture{}
}

// picture is empty unless the part is an image. Any other part stays an
// attachment.
func (p *part) picture() figure.Picture {
	if !p.shown {
		content, _ := p.read() // as a member it tells of its damage
		t, _ := detect.Type(bytes.NewReader(content), int64(len(content)))
		if t.Kind != media.KindImage {
			return figure.Picture{}
		}
		p.shown = true
	}
	return figure.Picture{Read: p.read}
}
