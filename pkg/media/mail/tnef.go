package mail

import (
	"bytes"
	"cmp"
	"encoding/binary"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/codepage"
	"github.com/attache/attache/pkg/media/internal/member"
)

// tnefSignature starts a winmail.dat, in which Outlook packs a message's rich
// body and all of its attachments (MS-OXTNEF).
const tnefSignature = "\x78\x9F\x3E\x22"

// The attributes of a winmail.dat.
const (
	tnefBody                 = 0x800C
	tnefContent              = 0x800F
	tnefTitle                = 0x8010
	tnefAttachmentStart      = 0x9002
	tnefMessageProperties    = 0x9003
	tnefAttachmentProperties = 0x9005
	tnefCodePage             = 0x9007
)

// addTNEF unpacks a winmail.dat, and reports whether it could.
func (m *message) addTNEF(data []byte) bool {
	const keyBytes, smallestAttribute = 2, 11
	own := properties{}
	var attachments []properties
	current, charset := own, m.charset
	c := cursor{rest: data}
	for c.take(len(tnefSignature) + keyBytes); len(c.rest) >= smallestAttribute && len(attachments) <= member.Max; {
		c.take(1) // whether it is the message's or an attachment's
		id := uint16(c.number())
		value := c.take(c.number())
		c.take(2) // its checksum
		switch id {
		case tnefCodePage:
			charset = codepage.Label((&cursor{rest: value}).number())
		case tnefAttachmentStart:
			current = properties{}
			attachments = append(attachments, current)
		case tnefBody:
			own[idPlainBody] = property{typeANSI, value}
		case tnefTitle:
			current[idShortFileName] = property{typeANSI, value}
		case tnefContent:
			current[idContent] = property{typeBinary, value}
		case tnefMessageProperties:
			own.readList(value)
		case tnefAttachmentProperties:
			current.readList(value)
		}
	}
	if c.short {
		return false
	}
	rich := m.richBody(own)
	// A single part before a winmail.dat is the plain version of the body inside it.
	if rich != nil && len(m.parts) == 1 && m.parts[0].role == body {
		m.parts = nil
	}
	if rich != nil || !m.hasBody() {
		m.parts = append(m.parts, cmp.Or(rich, plainBody(own, charset)))
	}
	for _, p := range attachments {
		a, content := attached(p, charset), p[idContent]
		if content.kind == typeObject {
			content.data = content.data[min(guidBytes, len(content.data)):]
		}
		if bytes.HasPrefix(content.data, []byte(tnefSignature)) {
			a.refused(media.UnsupportedMedia, "it is a message inside a winmail.dat, which cannot be read")
		} else {
			a.holding(content.data)
		}
		m.parts = append(m.parts, a)
	}
	return true
}

const guidBytes = 16

// readList keeps the first value of each property, up to any damage.
func (p properties) readList(list []byte) {
	const firstNamed, manyValues = 0x8000, 0x1000
	c := cursor{rest: list}
	for left := c.number(); left > 0 && !c.short; left-- {
		tag := c.number()
		id, kind := uint16(tag>>16), uint16(tag)
		if id >= firstNamed {
			c.take(guidBytes)
			if byString, numberOrLength := c.number(), c.number(); byString != 0 {
				c.takePadded(numberOrLength)
			}
		}
		size, values := fixedSize(kind&^manyValues), 1
		if size == 0 || kind&manyValues != 0 {
			values = c.number()
		}
		for i := 0; i < values && !c.short; i++ {
			length := size
			if size == 0 {
				length = c.number()
			}
			if value := c.takePadded(length); i == 0 && !c.short {
				p[id] = property{kind, value}
			}
		}
	}
}

// fixedSize is 0 for a type whose values give their own length.
func fixedSize(kind uint16) int {
	const double, currency, appTime, long, date, guid = 0x05, 0x06, 0x07, 0x14, 0x40, 0x48
	switch kind {
	case typeObject, typeANSI, typeUnicode, typeBinary:
		return 0
	case double, currency, appTime, long, date:
		return 8
	case guid:
		return guidBytes
	}
	return 4
}

// cursor reads a slice from the front. Asked for more than is left, it gives
// nothing and records the failure.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) take(n int) (taken []byte) {
	if n < 0 || n > len(c.rest) {
		c.rest, c.short = nil, true
		return nil
	}
	taken, c.rest = c.rest[:n], c.rest[n:]
	return taken
}

func (c *cursor) takePadded(n int) []byte {
	taken := c.take(n)
	c.take(min(-n&3, len(c.rest)))
	return taken
}

func (c *cursor) number() int {
	if data := c.take(4); data != nil {
		return int(binary.LittleEndian.Uint32(data))
	}
	return 0
}
