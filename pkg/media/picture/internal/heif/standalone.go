package heif

import "slices"

// standalone wraps a tile as a file of its own, with just these properties.
func standalone(brand string, t tile, properties ...box) []byte {
	const version0, version2, itemOne = "\x00\x00\x00\x00", "\x02\x00\x00\x00", "\x00\x01"
	var packed []byte
	associations := []byte{byte(len(properties))}
	for i, p := range properties {
		packed = append(packed, pack(p.kind, p.body)...)
		associations = append(associations, byte(i+1))
	}
	data := t.data()
	head := func(dataAt int) []byte {
		const fourByteFields, oneExtent = "\x44\x00", "\x00\x00\x00\x01"
		return slices.Concat(
			pack("ftyp", []byte(brand+version0+brand+"mif1")),
			pack("meta", []byte(version0),
				pack("hdlr", []byte(version0), be32(0), []byte("pict"), make([]byte, 13)),
				pack("pitm", []byte(version0+itemOne)),
				pack("iloc", []byte(version0+fourByteFields+itemOne+itemOne+oneExtent), be32(dataAt), be32(len(data))),
				pack("iinf", []byte(version0+itemOne), pack("infe", []byte(version2+itemOne+"\x00\x00"+t.kind+"\x00"))),
				pack("iprp", pack("ipco", packed), pack("ipma", []byte(version0), be32(1), []byte(itemOne), associations))),
			be32(8+len(data)), []byte("mdat"))
	}
	return append(head(len(head(0))), data...)
}
