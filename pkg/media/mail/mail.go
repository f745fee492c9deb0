// Package mail reads a message that is saved as EML or as Outlook's MSG. Each
// has a reader that fills in a message, and one writer makes the text of both.
package mail

import (
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/encoded"
	"github.com/attache/attache/pkg/media/text"
)

// Prepare reads a message of the given type. The encoding, which may be empty,
// is that of text that declares none. An error is a [*media.Refusal].
func Prepare(data []byte, mime, encoding string) (media.Prepared, error) {
	m := &message{charset: encoding}
	if mime == media.MSG {
		if err := m.readMSG(data); err != nil {
			return media.Prepared{}, err
		}
		return m.prepare()
	}
	if err := m.readEML(data); err != nil {
		return media.Prepared{}, err
	}
	prepared, err := m.prepare()
	if prepared.Source = encoded.Elide(data); !encoded.IsUTF8(prepared.Source) {
		prepared.Source, _ = text.Decode(prepared.Source, m.charset)
	}
	return prepared, err
}

// message is a mail as a person sees it.
type message struct {
	fields []field
	// parts are the pieces of the body and the files, in their order.
	parts []*part
	// charset is for text that declares no charset, and may be "".
	charset  string
	warnings []media.Warning
}

// field is a line of the header.
type field struct{ name, value string }

// shownFields are those that a mail program shows. The rest are in the source.
func shownFields() []string {
	return []string{"From", "Sender", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject", "Start", "End", "Location"}
}

type part struct {
	role          role
	mime, charset string
	name          string
	// The body refers to a picture by its id, or by the address that it had.
	id, address string
	size        int64
	read        func() ([]byte, error)
	// shown says that the part is a picture whose mark is in the text.
	shown bool
}

type role int

const (
	// attachment is a file that the sender added.
	attachment role = iota
	// body is text, HTML or RTF that is the message itself.
	body
	// inline is a file that is shown where it stands, if it is a picture.
	inline
	// support is what a program added, such as a signature or a style sheet.
	support
)

func (p *part) holding(content []byte) *part {
	p.size, p.read = int64(len(content)), func() ([]byte, error) { return content, nil }
	return p
}

func (m *message) addField(name, value string) {
	if value != "" {
		m.fields = append(m.fields, field{name, value})
	}
}

func (m *message) field(name string) string {
	for _, f := range m.fields {
		if f.name == name {
			return f.value
		}
	}
	return ""
}

func (m *message) incomplete(why string) {
	m.warnings = append(m.warnings, media.Warning{Code: media.WarnTextIncomplete, Message: why})
}
