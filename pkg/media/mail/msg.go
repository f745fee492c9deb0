package mail

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/codepage"
	"github.com/attache/attache/pkg/media/internal/compound"
	"github.com/attache/attache/pkg/media/internal/mimepart"
)

// The names in a MSG file (MS-OXMSG). A stream's name ends in its property's id
// and type.
const (
	valueStream      = "__substg1.0_"
	tableStream      = "__properties_version1.0"
	recipientStorage = "__recip_version1.0_"
	attachedStorage  = "__attach_version1.0_"
	namesStorage     = "__nameid_version1.0"
	contentStream    = valueStream + "37010102"
	objectStorage    = valueStream + "3701000D"
)

// The bytes before the rows of each sort of table of properties.
const (
	rootTableHeader      = 32
	forwardedTableHeader = 24
	otherTableHeader     = 8
)

// maxForwards bounds the messages within messages that are converted.
const maxForwards = 4

func (m *message) readMSG(data []byte) error {
	root, err := compound.Open(data)
	if err != nil {
		return err
	}
	if root.Child(tableStream) == nil && root.Children(valueStream) == nil {
		return media.Refuse(media.Corrupt, "the file is damaged: it holds no message")
	}
	return (&outlook{m, namedIDs(root)}).read(root, 0)
}

// outlook reads a message of a MSG file.
type outlook struct {
	*message
	// named maps the 32-bit number of a named property to the id that it has in this
	// file.
	named map[uint32]uint16
}

func namedIDs(root *compound.Entry) map[uint32]uint16 {
	const entryBytes, firstID, namedByString = 8, 0x8000, 1
	entries, _ := root.Child(namesStorage).Child(valueStream + "00030102").Bytes() // without them a meeting only lacks its place
	named := map[uint32]uint16{}
	for entry := range slices.Chunk(entries, entryBytes) {
		if len(entry) == entryBytes && entry[4]&namedByString == 0 {
			named[binary.LittleEndian.Uint32(entry)] = firstID + binary.LittleEndian.Uint16(entry[6:])
		}
	}
	return named
}

// properties leaves out an attachment's content, which is read when it is asked for.
func (o *outlook) properties(storage *compound.Entry, tableHeader int) properties {
	const rowBytes = 16
	p := properties{}
	read := func(stream *compound.Entry) []byte {
		data, err := stream.Bytes()
		if err != nil {
			o.incomplete("The message is damaged, so some of it is left out.")
		}
		return data
	}
	table := read(storage.Child(tableStream))
	for row := range slices.Chunk(table[min(tableHeader, len(table)):], rowBytes) {
		if len(row) < rowBytes {
			break
		}
		// The row of a text or of bytes holds only their length.
		if kind := binary.LittleEndian.Uint16(row); kind != typeANSI && kind != typeUnicode && kind != typeBinary {
			p[binary.LittleEndian.Uint16(row[2:])] = property{kind, row[8:]}
		}
	}
	for _, stream := range storage.Children(valueStream) {
		if tag, err := strconv.ParseUint(stream.Name[min(len(valueStream), len(stream.Name)):], 16, 32); err == nil && tag>>16 != idContent {
			p[uint16(tag>>16)] = property{uint16(tag), read(stream)}
		}
	}
	return p
}

func (o *outlook) read(storage *compound.Entry, forwards int) error {
	tableHeader := rootTableHeader
	if forwards > 0 {
		tableHeader = forwardedTableHeader
	}
	p := o.properties(storage, tableHeader)
	o.charset = cmp.Or(o.charset, ansiCharset(p))
	o.addFields(p, storage)

	attachments := storage.Children(attachedStorage)
	// A signed message keeps all that was signed, as MIME, in one attachment.
	if strings.HasSuffix(p.text(idClass, ""), ".MultipartSigned") && len(attachments) == 1 {
		if signed, err := attachments[0].Child(contentStream).Bytes(); err == nil {
			root, err := mimepart.Parse(signed)
			if err == nil {
				o.addMIME(root, place{})
			}
			return err
		}
	}
	if strings.HasSuffix(p.text(idClass, ""), ".SMIME") {
		o.incomplete(sealed)
	}
	o.parts = append(o.parts, cmp.Or(o.richBody(p), plainBody(p, o.charset)))
	for _, a := range attachments {
		o.parts = append(o.parts, o.attachment(a, forwards))
	}
	return nil
}

// ansiCharset is the charset of the properties that are not Unicode. The charset
// in which the message was sent counts only if it is a Windows code page.
func ansiCharset(p properties) string {
	page := p.number(idInternetCharset)
	if page > 1258 {
		page = 0
	}
	return usable(codepage.Label(cmp.Or(p.number(idCodePage), page)))
}

func (o *outlook) addFields(p properties, storage *compound.Entry) {
	const longIDLocation, longIDStart, longIDEnd = 0x8208, 0x820D, 0x820E
	// The original header has the date in the sender's time zone.
	header := mimepart.ParseHeader([]byte(p.text(idTransportHeader, o.charset)))
	sender := o.mailbox(p, idSenderName, idSenderSMTP, idSenderAddress)
	o.addField("From", cmp.Or(o.mailbox(p, idAuthorName, idAuthorSMTP, idAuthorAddress), sender, header.Text("from", "")))
	if name := p.text(idSenderName, o.charset); !strings.HasPrefix(o.field("From"), name) {
		o.addField("Sender", sender)
	}
	o.addField("Reply-To", header.Text("reply-to", ""))

	recipients := map[int][]string{}
	for _, recipient := range storage.Children(recipientStorage) {
		r := o.properties(recipient, otherTableHeader)
		kind := max(r.number(idRecipientType)&3, 1)
		recipients[kind] = append(recipients[kind], o.mailbox(r, idName, idSMTPAddress, idAddress))
	}
	o.addField("To", cmp.Or(strings.Join(recipients[1], ", "), p.text(idShownTo, o.charset)))
	o.addField("Cc", cmp.Or(strings.Join(recipients[2], ", "), p.text(idShownCc, o.charset)))
	o.addField("Bcc", cmp.Or(strings.Join(recipients[3], ", "), p.text(idShownBcc, o.charset)))
	o.addField("Date", cmp.Or(header.Get("date"), p.date(idSubmitted), p.date(idDelivered)))
	o.addField("Subject", p.text(idSubject, o.charset))
	o.addField("Start", cmp.Or(p.date(o.named[longIDStart]), p.date(idStart)))
	o.addField("End", cmp.Or(p.date(o.named[longIDEnd]), p.date(idEnd)))
	o.addField("Location", p.text(o.named[longIDLocation], o.charset))
}

// mailbox leaves out Exchange's own kind of address, which tells a reader nothing.
func (o *outlook) mailbox(p properties, nameID, smtpID, addressID uint16) string {
	name, address := p.text(nameID, o.charset), cmp.Or(p.text(smtpID, o.charset), p.text(addressID, o.charset))
	switch {
	case !strings.Contains(address, "@"):
		return name
	case name == "" || strings.Trim(name, "'") == address:
		return address
	}
	return name + " <" + address + ">"
}

func (o *outlook) attachment(storage *compound.Entry, forwards int) *part {
	p := o.properties(storage, otherTableHeader)
	a := attached(p, o.charset)
	content, object := storage.Child(contentStream), storage.Child(objectStorage)
	if object.Child(tableStream) != nil {
		return o.forwarded(object, forwards+1)
	}
	// A picture or a PDF that is pasted into RTF is an OLE object.
	if content = cmp.Or(content, object.Child("CONTENTS"), object.Child("Package")); content != nil {
		a.size, a.read = content.Size(), content.Bytes
		return a
	}
	if path := p.text(idLinkedPath, o.charset); path != "" {
		return a.refused(media.UnsupportedMedia, "the message holds only a link to it: "+strconv.Quote(path))
	}
	return a.refused(media.UnsupportedMedia, "it is an embedded object, which only its own program can show")
}

// forwarded makes an EML of an attached message, which MSG stores as a tree of
// properties and not as a file.
func (o *outlook) forwarded(storage *compound.Entry, forwards int) *part {
	p := &part{name: forwardedName(""), mime: "message/rfc822"}
	if forwards > maxForwards {
		return p.refused(media.TooLarge, "it is nested in too many other messages")
	}
	inner := &outlook{&message{}, o.named}
	if err := inner.read(storage, forwards); err != nil {
		return p.refused(media.TooLarge, err.Error())
	}
	p.name, o.warnings = forwardedName(inner.field("Subject")), append(o.warnings, inner.warnings...)
	eml, whole := inner.asEML()
	if !whole {
		o.incomplete("A forwarded message has an attachment that cannot be read.")
	}
	return p.holding(eml)
}
