package rtf

import (
	"bytes"
	"iter"
	"slices"
)

// maxDepth bounds the nesting of groups. Word's own stays under 30.
const maxDepth = 256

type kind uint8

const (
	end kind = iota
	opening
	closing
	// word is a control word, or a control symbol such as \~.
	word
	// text may hold line ends, which mean nothing.
	text
	// escaped is a byte that is written as \'e9 or \{, and is in the parameter.
	escaped
	binary
)

// token is kept to four words, the most that the compiler holds in registers.
type token struct {
	kind   kind
	number int32
	// bytes is a word's name, or the content of text or binary.
	bytes []byte
}

// parameter is 1 for a word that has none, which switches its property on.
func (t token) parameter() int { return int(t.number) }

func (t token) is(name string) bool { return t.kind == word && string(t.bytes) == name }

type scanner struct {
	data      []byte
	at, depth int
	tooDeep   bool
}

// rest yields what is left of the current group, and of the groups inside it.
// The loop's body may read an inner group to its end itself.
func (s *scanner) rest() iter.Seq[token] {
	return func(yield func(token) bool) {
		for depth := s.depth; s.depth >= depth; {
			if t := s.next(); t.kind == end || s.depth < depth || !yield(t) {
				return
			}
		}
	}
}

// skip passes over the rest of the current group.
func (s *scanner) skip() {
	for depth := s.depth; s.depth >= depth && s.at < len(s.data); {
		s.next()
	}
}

func (s *scanner) stop() { s.at = len(s.data) }

func (s *scanner) refuseDepth() {
	s.tooDeep = true
	s.stop()
}

func (s *scanner) next() token {
	rest := s.data[s.at:]
	if len(rest) == 0 {
		return token{}
	}
	switch rest[0] {
	case '{':
		if s.at, s.depth = s.at+1, s.depth+1; s.depth > maxDepth {
			s.refuseDepth()
		}
		return token{kind: opening}
	case '}':
		s.at, s.depth = s.at+1, s.depth-1
		return token{kind: closing}
	case '\\':
		t, length := control(rest)
		if s.at += length; t.is("bin") {
			t = token{kind: binary, bytes: rest[length:][:min(max(t.parameter(), 0), len(rest)-length)]}
			s.at += len(t.bytes)
		}
		return t
	}
	length := textLength(rest)
	s.at += length
	return token{kind: text, bytes: rest[:length]}
}

// textLength looks a short way ahead at a time, since the next backslash may
// lie far beyond the next brace.
func textLength(data []byte) (length int) {
	for window := range slices.Chunk(data, 256) {
		plain := window
		for _, special := range []byte(`\{}`) {
			if at := bytes.IndexByte(plain, special); at >= 0 {
				plain = plain[:at]
			}
		}
		if length += len(plain); len(plain) < len(window) {
			break
		}
	}
	return length
}

// control reads what starts with a backslash.
func control(data []byte) (t token, length int) {
	at := 1
	for at < len(data) && (data[at]|0x20)-'a' < 26 {
		at++
	}
	if at == 1 {
		return symbol(data)
	}
	t = token{kind: word, bytes: data[1:at], number: 1}
	sign := 1
	if at+1 < len(data) && data[at] == '-' && data[at+1]-'0' < 10 {
		sign, at = -1, at+1
	}
	for n := 0; at < len(data) && data[at]-'0' < 10; at++ {
		n = min(n*10+int(data[at]-'0'), 1<<31-1)
		t.number = int32(sign * n)
	}
	if at < len(data) && data[at] == ' ' {
		at++
	}
	return t, at
}

func symbol(data []byte) (t token, length int) {
	switch {
	case len(data) < 2:
		return token{}, len(data)
	case data[1] == '\'' && len(data) >= 4 && hexDigit(data[2])|hexDigit(data[3]) >= 0:
		return token{kind: escaped, number: int32(hexDigit(data[2])<<4 | hexDigit(data[3]))}, 4
	case data[1] == '\\' || data[1] == '{' || data[1] == '}':
		return token{kind: escaped, number: int32(data[1])}, 2
	}
	return token{kind: word, bytes: data[1:2], number: 1}, 2
}

// hexDigit is -1 for any other character.
func hexDigit(b byte) int {
	switch {
	case b-'0' < 10:
		return int(b - '0')
	case (b|0x20)-'a' < 6:
		return int((b|0x20)-'a') + 10
	}
	return -1
}
