package object

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"fmt"
	"slices"
)

// Decrypted parses an encrypted file again, as if it were not encrypted. It
// returns nil unless the file opens without a password, and is encrypted in one
// of the usual ways: all alike, by the standard handler.
func (f *File) Decrypted() *File {
	encrypt := f.Trailer.Key("Encrypt")
	filter := encrypt.Key("StmF").Name()
	if encrypt.Key("Filter").Name() != "Standard" || encrypt.Key("StrF").Name() != filter || cmp.Or(encrypt.Key("EFF").Name(), filter) != filter {
		return nil
	}
	revision, method := encrypt.Key("R").Int(), encrypt.Key("CF", filter, "CFM").Name()
	d := decrypter{method: method}
	switch {
	case string(encrypt.Key("EncryptMetadata").Token) == "false", bytes.Contains(f.data, []byte("/Crypt")):
		return nil // some streams have a method of their own
	case (revision == 2 || revision == 3) && filter == "", revision == 4 && (method == "V2" || method == aes128):
		d.key = md5Key(encrypt, f.Trailer.Key("ID").First().Bytes())
	case revision == 6 && method == aes256:
		d.key = sha2Key(encrypt)
	}
	if d.key == nil {
		return nil
	}
	plain := parse(f.data, &d)
	plain.Trailer.Token = Token("<<" + plain.Trailer.Without("Encrypt") + ">>")
	return plain
}

// The methods other than RC4.
const (
	aes128 = "AESV2"
	aes256 = "AESV3"
)

type decrypter struct {
	key    []byte
	method string
}

// decrypt returns an indirect object with its strings and its stream decrypted.
func (d *decrypter) decrypt(v Value) Value {
	if v.find("Type").Name() == "XRef" {
		return v
	}
	if v.IsStream() {
		v.stream = d.decryptBytes(v, v.stream)
	}
	var plain Token
	for rest := []byte(v.Token); ; {
		i := bytes.IndexAny(rest, "(<")
		switch {
		case i < 0:
			v.Token = slices.Concat(plain, rest)
			return v
		case bytes.HasPrefix(rest[i:], []byte("<<")):
			plain, rest = append(plain, rest[:i+2]...), rest[i+2:]
		default:
			text, after := Cut(rest[i:])
			plain, rest = fmt.Appendf(plain, "%s<%X>", rest[:i], d.decryptBytes(v, text.Bytes())), after
		}
	}
}

// decryptBytes takes a string or the stream of an object. The result is not nil.
func (d *decrypter) decryptBytes(in Value, data []byte) []byte {
	key, n, g := d.key, in.Number, in.generation
	place := []byte{byte(n), byte(n >> 8), byte(n >> 16), byte(g), byte(g >> 8)}
	switch d.method {
	case aes256:
	case aes128:
		key = md5Sum(key, place, []byte("sAlT"))
	default:
		return applyRC4(md5Sum(key, place)[:min(len(key)+len(place), 16)], data)
	}
	if len(data) < 2*aes.BlockSize {
		return []byte{}
	}
	plain := decryptCBC(key, data[:aes.BlockSize], data[aes.BlockSize:])
	if padded := int(plain[len(plain)-1]); padded <= aes.BlockSize {
		return plain[:len(plain)-padded]
	}
	return plain
}
