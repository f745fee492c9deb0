package mail

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/codepage"
	"github.com/attache/attache/pkg/media/internal/rtf"
	"github.com/attache/attache/pkg/media/text"
)

// The properties of Outlook's messages, recipients and attachments (MS-OXPROPS).
const (
	idClass           = 0x001A
	idSubject         = 0x0037
	idSubmitted       = 0x0039
	idAuthorName      = 0x0042
	idStart           = 0x0060
	idEnd             = 0x0061
	idAuthorAddress   = 0x0065
	idTransportHeader = 0x007D
	idRecipientType   = 0x0C15
	idSenderName      = 0x0C1A
	idSenderAddress   = 0x0C1F
	idShownBcc        = 0x0E02
	idShownCc         = 0x0E03
	idShownTo         = 0x0E04
	idDelivered       = 0x0E06
	idPlainBody       = 0x1000
	idRTFBody         = 0x1009
	idHTMLBody        = 0x1013
	idName            = 0x3001
	idAddress         = 0x3003
	idContent         = 0x3701
	idShortFileName   = 0x3704
	idFileName        = 0x3707
	idLinkedPath      = 0x370D
	idMIME            = 0x370E
	idContentID       = 0x3712
	idContentLocation = 0x3713
	idSMTPAddress     = 0x39FE
	idInternetCharset = 0x3FDE
	idCodePage        = 0x3FFD
	idSenderSMTP      = 0x5D01
	idAuthorSMTP      = 0x5D02
)

// The types of their values.
const (
	typeObject  = 0x000D
	typeANSI    = 0x001E
	typeUnicode = 0x001F
	typeBinary  = 0x0102
)

// properties are those of one message, recipient or attachment, by id.
type properties map[uint16]property

type property struct {
	kind uint16
	data []byte
}

// text decodes a property, whose charset matters unless it is Unicode.
func (p properties) text(id uint16, charset string) string {
	value := p[id]
	if value.kind == typeUnicode {
		decoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(value.data) // never fails
		return strings.TrimRight(string(decoded), "\x00")
	}
	data := bytes.TrimRight(value.data, "\x00")
	if !utf8.Valid(data) {
		data, _ = text.Decode(data, charset)
	}
	return string(data)
}

func (p properties) number(id uint16) int {
	if data := p[id].data; len(data) >= 4 {
		return int(binary.LittleEndian.Uint32(data))
	}
	return 0
}

// date reads tenths of microseconds since 1601.
func (p properties) date(id uint16) string {
	const perSecond, before1970 = 10_000_000, 11_644_473_600
	data := p[id].data
	if len(data) < 8 || binary.LittleEndian.Uint64(data) == 0 {
		return ""
	}
	return time.Unix(int64(binary.LittleEndian.Uint64(data)/perSecond)-before1970, 0).UTC().Format(time.RFC1123Z)
}

// richBody prefers the forms that have tables and pictures. It may be nil.
func (m *message) richBody(p properties) *part {
	if page := p[idHTMLBody]; page.kind == typeUnicode && len(page.data) > 0 {
		return (&part{role: body, mime: "text/html"}).holding([]byte(p.text(idHTMLBody, "")))
	} else if len(page.data) > 0 {
		charset := usable(codepage.Label(p.number(idInternetCharset)))
		return (&part{role: body, mime: "text/html", charset: charset}).holding(bytes.TrimRight(page.data, "\x00"))
	}
	if compressed := p[idRTFBody].data; compressed != nil {
		rich, ok := decompressRTF(compressed)
		switch {
		case !ok && p[idPlainBody].data == nil:
			m.incomplete(damagedBody)
		case ok && (p[idPlainBody].data == nil || !rtf.WrapsText(rich)):
			return (&part{role: body, mime: "text/rtf"}).holding(rich)
		}
	}
	return nil
}

func plainBody(p properties, charset string) *part {
	plain := p[idPlainBody]
	if plain.kind == typeUnicode {
		plain.data = []byte(p.text(idPlainBody, ""))
	}
	return (&part{role: body, mime: "text/plain", charset: charset}).holding(bytes.TrimRight(plain.data, "\x00"))
}

// attached describes an attachment, without its content.
func attached(p properties, charset string) *part {
	return &part{
		role:    attachment,
		name:    cmp.Or(p.text(idFileName, charset), p.text(idName, charset), p.text(idShortFileName, charset)),
		mime:    strings.ToLower(p.text(idMIME, charset)),
		id:      strings.Trim(p.text(idContentID, charset), "<> "),
		address: p.text(idContentLocation, charset),
	}
}

// refused makes a part that has a name, but nothing to read.
func (p *part) refused(code media.Code, cause string) *part {
	p.read = func() ([]byte, error) { return nil, &media.Refusal{Code: code, Cause: cause} }
	return p
}
