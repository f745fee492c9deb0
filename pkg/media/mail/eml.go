package mail

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media/internal/mimepart"
)

const sealed = "The message is encrypted or sealed, so only its header can be read."

func (m *message) readEML(data []byte) error {
	root, err := mimepart.Parse(data)
	if err != nil {
		return err
	}
	if first := cmp.Or(root.Find("text/plain"), root.Find("text/html")); first != nil {
		m.charset = cmp.Or(m.charset, usable(first.Parameters["charset"]))
	}
	for _, name := range shownFields() {
		if value := root.Header.Text(strings.ToLower(name), m.charset); name != "Reply-To" && name != "Sender" || value != m.field("From") {
			m.addField(name, value)
		}
	}
	m.addMIME(root, place{})
	return nil
}

// usable drops "us-ascii", which programs declare whatever the text is in.
func usable(charset string) string {
	if strings.EqualFold(charset, "us-ascii") {
		return ""
	}
	return charset
}

// place is what the enclosing parts say about a part.
type place struct {
	// passedOver says that another alternative is the body.
	passedOver bool
	// related says that the part is there for the body to refer to.
	related bool
}

func (m *message) addMIME(p *mimepart.Part, at place) {
	if p.CutShort {
		m.incomplete("The message is cut short, so the end of its text or of its last attachment may be missing.")
	}
	if p.Type == "multipart/encrypted" || strings.HasSuffix(p.Type, "pkcs7-mime") {
		m.incomplete(sealed)
	}
	if p.Parts == nil {
		m.addLeaf(p, at)
		return
	}
	chosen := richest(p)
	for i, child := range p.Parts {
		m.addMIME(child, place{
			passedOver: at.passedOver || chosen != nil && child != chosen,
			related:    at.related || p.Type == "multipart/related" && i > 0 && child.Parts == nil,
		})
	}
}

// richest picks one of a part's alternatives, if it has any. HTML comes first,
// since the plain version has no tables or pictures, and may only point to a web
// page.
func richest(p *mimepart.Part) *mimepart.Part {
	if p.Type != "multipart/alternative" {
		return nil
	}
	for _, mime := range []string{"text/html", "text/plain"} {
		for _, child := range slices.Backward(p.Parts) {
			if found := child.Find(mime); found != nil && len(bytes.TrimSpace(found.Content())) > 0 {
				return child
			}
		}
	}
	return nil
}

func (m *message) addLeaf(leaf *mimepart.Part, at place) {
	disposition, parameters := leaf.Header.Parameters("content-disposition")
	content := leaf.Content()
	p := &part{
		role:    attachment,
		mime:    leaf.Type,
		charset: usable(leaf.Parameters["charset"]),
		name:    cmp.Or(parameters["filename"], leaf.Parameters["name"]),
		id:      strings.Trim(leaf.Header.Get("content-id"), "<> "),
		address: leaf.Header.Get("content-location"),
	}
	isText := p.mime == "text/plain" || p.mime == "text/html" || p.mime == "text/rtf" && !at.passedOver
	switch {
	case isText && p.name == "" && disposition != "attachment" && (!at.related || !m.hasBody()):
		if at.passedOver {
			return
		}
		if p.role = body; strings.EqualFold(leaf.Parameters["format"], "flowed") {
			content = unwrap(content, strings.EqualFold(leaf.Parameters["delsp"], "yes"))
		}
	case bytes.HasPrefix(content, []byte(tnefSignature)) && m.addTNEF(content):
		return
	case p.mime == "message/rfc822" && p.name == "":
		p.name = forwardedName(mimepart.ParseHeader(content).Text("subject", ""))
	case at.related && p.name == "" && p.address != "":
		// A saved page holds all that it loaded, backgrounds and fonts included.
		p.name, _, _ = strings.Cut(p.address, "?")
		p.role = support
	case strings.HasPrefix(p.mime, "image/") && disposition != "attachment":
		p.role = inline
	case strings.HasSuffix(p.mime, "-signature"), strings.HasSuffix(p.mime, "pkcs7-mime"), p.mime == "application/applefile",
		p.name == "" && (at.related || at.passedOver && p.mime != "text/calendar"):
		p.role = support
	}
	m.parts = append(m.parts, p.holding(content))
}

func (m *message) hasBody() bool {
	return slices.ContainsFunc(m.parts, func(p *part) bool { return p.role == body })
}

func forwardedName(subject string) string {
	subject = strings.Join(strings.FieldsFunc(subject, func(r rune) bool { return r <= ' ' || r == '/' || r == '\\' }), " ")
	letters := []rune(cmp.Or(subject, "message"))
	return string(letters[:min(len(letters), 80)]) + ".eml"
}

// unwrap joins the lines that the sender's program broke, each of which ends in
// a space (RFC 3676).
func unwrap(flowed []byte, spaceWasAdded bool) []byte {
	var out []byte
	// open is the depth of quoting of the line that is being joined, or -1.
	open := -1
	for line := range bytes.Lines(flowed) {
		line = bytes.TrimRight(line, "\r\n")
		words := bytes.TrimLeft(line, ">")
		depth := len(line) - len(words)
		words = bytes.TrimPrefix(words, []byte(" "))
		if depth != open {
			if out = append(append(out, '\n'), line[:depth]...); depth > 0 {
				out = append(out, ' ')
			}
		}
		if open = -1; bytes.HasSuffix(words, []byte(" ")) && string(words) != "-- " {
			if open = depth; spaceWasAdded {
				words = words[:len(words)-1]
			}
		}
		out = append(out, words...)
	}
	return out
}
