package object

import (
	"bytes"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Value is an object, or a part of one. It is parsed only as far as it is
// asked. Whatever is missing, or of another type, reads as a zero value.
type Value struct {
	Token
	// Number is that of an indirect object, and 0 for a part of one.
	Number int

	generation int
	stream     []byte
	file       *File
}

// Resolve returns the value that a token is, or refers to. An object that is
// missing keeps its number, which a removed copy may have.
func (f *File) Resolve(t Token) Value {
	if f != nil && len(t) > 0 && isDigit(t[0]) && t[len(t)-1] == 'R' {
		if v, ok := f.objects[t.Int()]; ok {
			return v
		}
		return Value{Number: t.Int()}
	}
	return Value{Token: t, file: f}
}

// Exists reports whether the value is there, and not null.
func (v Value) Exists() bool { return len(v.Token) > 0 && string(v.Token) != "null" }

// IsDictionary reports whether the value is a dictionary or a stream.
func (v Value) IsDictionary() bool { return bytes.HasPrefix(v.Token, []byte("<<")) }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return bytes.HasPrefix(v.Token, []byte("[")) }

// IsStream reports whether the value is a stream.
func (v Value) IsStream() bool { return v.stream != nil }

// Mentions is a quick test of whether a word is anywhere in the value as written.
func (v Value) Mentions(word string) bool { return bytes.Contains(v.Token, []byte(word)) }

// Key returns an entry of a dictionary, or of the one that is under the keys before it.
func (v Value) Key(path ...string) Value {
	for _, name := range path {
		v = v.file.Resolve(v.find(name))
	}
	return v
}

func (v Value) find(name string) Token {
	for key, value := range v.pairs {
		if string(key[1:]) == name {
			return value
		}
	}
	return nil
}

func (v Value) pairs(yield func(key, value Token) bool) {
	if !v.IsDictionary() {
		return
	}
	for key, rest := Cut(v.Token[2:]); len(key) > 0; key, rest = Cut(rest) {
		if key[0] == '/' {
			var value Token
			if value, rest = cutValue(rest); !yield(key, value) {
				return
			}
		}
	}
}

// Within returns what a key holds in any dictionary inside the value, however deep.
func (v Value) Within(key string) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for rest := []byte(v.Token); ; {
			i := bytes.Index(rest, []byte("/"+key))
			if i < 0 {
				return
			}
			var name, value Token
			if name, rest = Cut(rest[i:]); name.Name() != key {
				continue
			}
			if value, rest = cutValue(rest); !yield(v.file.Resolve(value)) {
				return
			}
		}
	}
}

// Entries returns a dictionary's keys, without their slash, and its values.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for key, value := range v.pairs {
			if !yield(string(key[1:]), v.file.Resolve(value)) {
				return
			}
		}
	}
}

// Items returns an array's items. Any other value counts as an array of one,
// as many entries may hold either.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			_ = v.Exists() && yield(v)
			return
		}
		for item, rest := cutValue(v.Token[1:]); len(item) > 0 && item[0] != ']'; item, rest = cutValue(rest) {
			if !yield(v.file.Resolve(item)) {
				return
			}
		}
	}
}

// First is the first of Items.
func (v Value) First() Value {
	for item := range v.Items() {
		return item
	}
	return Value{}
}

// Floats returns the numbers of an array.
func (v Value) Floats() (numbers []float64) {
	for item := range v.Items() {
		numbers = append(numbers, item.Float())
	}
	return numbers
}

// Name returns a name without its slash.
func (t Token) Name() string {
	if len(t) == 0 || t[0] != '/' {
		return ""
	}
	return string(t[1:])
}

// Bytes returns the bytes of a string.
func (t Token) Bytes() []byte { return t.AppendBytes(nil) }

// AppendBytes appends the bytes of a string.
func (t Token) AppendBytes(to []byte) []byte {
	switch {
	case len(t) < 2:
	case t[0] == '(':
		return appendUnescaped(to, t[1:len(t)-1])
	case t[0] == '<' && t[1] != '<':
		return appendHex(to, t[1:])
	}
	return to
}

// Text returns a string that is meant for people, as UTF-8. A string with no
// byte order mark is in PDFDocEncoding.
func (t Token) Text() string {
	data := t.Bytes()
	if bytes.HasPrefix(data, []byte("\xFE\xFF")) || bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\uFEFF")) {
		text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		return strings.ToValidUTF8(string(text), "")
	}
	// PDFDocEncoding is Latin-1, but for these.
	const firstOwn, lastOwn, own = 0x80, 0xA0, "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\uFFFD€"
	text := make([]rune, len(data))
	for i, c := range data {
		if text[i] = rune(c); firstOwn <= c && c <= lastOwn {
			text[i] = []rune(own)[c-firstOwn]
		}
	}
	return string(text)
}

func appendUnescaped(plain, text []byte) []byte {
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' || i+1 == len(text) {
			plain = append(plain, text[i])
			continue
		}
		i++
		switch c, letter := text[i], strings.IndexByte("nrtbf", text[i]); {
		case letter >= 0:
			plain = append(plain, "\n\r\t\b\f"[letter])
		case isDigit(c):
			c -= '0'
			for end := min(i+3, len(text)); i+1 < end && isDigit(text[i+1]); i++ {
				c = 8*c + text[i+1] - '0'
			}
			plain = append(plain, c)
		case c == '\r' && i+1 < len(text) && text[i+1] == '\n':
			i++
		case c != '\r' && c != '\n':
			plain = append(plain, c)
		}
	}
	return plain
}

// appendHex reads digits up to a ">". A last digit on its own is followed by 0.
func appendHex(data, text []byte) []byte {
	isSecond := false
	for _, c := range text {
		switch letter := c | 0x20; {
		case isDigit(c):
			c -= '0'
		case 'a' <= letter && letter <= 'f':
			c = letter - 'a' + 10
		case classes[c] == space:
			continue
		default:
			return data
		}
		if isSecond {
			data[len(data)-1] |= c
		} else {
			data = append(data, c<<4)
		}
		isSecond = !isSecond
	}
	return data
}
