// Package xmlwalk reads XML as a stream, in the shape of a recursive descent.
//
// Elements and attributes go by their local names, so the strict and the
// transitional namespaces of a format read alike. No entity is ever defined or
// fetched.
package xmlwalk

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/orisano/gosax"
)

// Limits on the shape of a document.
const (
	MaxDepth = 256
	// MaxToken bounds one tag, or one unbroken run of text.
	MaxToken = 32 << 20

	maxAttributes = 1024
	// maxValue is the length at which an attribute is cut. Only inlined images are
	// longer.
	maxValue = 64 << 10
)

// The faults that end a walk, besides those of its source and of XML's syntax.
var (
	ErrTooDeep = errors.New("elements are nested too deeply")
	ErrTooWide = errors.New("a tag or a run of text is too long")

	errDeclarations = errors.New("it has declarations of its own")
	errMismatched   = errors.New("its tags do not match")
)

// CharData is the name under which [Walker.Content] yields text.
const CharData = "#text"

// Walker stands on one element at a time. After a fault, every loop ends.
type Walker struct {
	source meter
	tokens *gosax.Reader
	open   []string
	names  map[string]string
	err    error

	// The current token is valid until the walker moves.
	chars      []byte
	unparsed   []byte
	attributes []gosax.Attribute
}

// Walk calls visit on the root element of r, and then reads r to its end. The
// size is a hint.
func Walk(r io.Reader, size int, visit func(*Walker)) error {
	x := &Walker{source: meter{r: r}, names: map[string]string{}}
	x.tokens = gosax.NewReaderSize(&x.source, min(size+4096, 64<<10))
	x.tokens.EmitSelfClosingTag = true
	for range x.Children() {
		visit(x)
		x.skipTo(0)
		if x.err == nil {
			x.source.unused = 0
			_, x.err = io.Copy(io.Discard, &x.source)
		}
		break
	}
	return x.err
}

// Name is that of the innermost open element.
func (x *Walker) Name() string {
	if len(x.open) == 0 {
		return ""
	}
	return x.open[len(x.open)-1]
}

// Children stands on each child element in turn, and yields its name. Whatever
// the loop's body leaves unread of a child is skipped.
func (x *Walker) Children() iter.Seq[string] { return x.within(false, false) }

// Named is like Children, for the children that have one name.
func (x *Walker) Named(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for child := range x.Children() {
			if child == name && !yield(child) {
				return
			}
		}
	}
}

// Content is like Children, but also yields [CharData] for each run of text.
func (x *Walker) Content() iter.Seq[string] { return x.within(true, false) }

// Descendants is like Children, but enters what the loop's body leaves unread.
func (x *Walker) Descendants() iter.Seq[string] { return x.within(false, true) }

func (x *Walker) within(text, deep bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		depth := len(x.open)
		for x.err == nil && len(x.open) >= depth {
			switch x.next() {
			case gosax.EventStart:
				if !yield(x.Name()) {
					return
				}
				if !deep {
					x.skipTo(depth)
				}
			case gosax.EventText:
				if text && !yield(CharData) {
					return
				}
			}
		}
	}
}

// Skip passes over the rest of the current element.
func (x *Walker) Skip() { x.skipTo(len(x.open) - 1) }

func (x *Walker) skipTo(depth int) {
	for x.err == nil && len(x.open) > depth {
		x.next()
	}
}

// Chars returns the run of text that Content has just yielded.
func (x *Walker) Chars() string { return string(x.chars) }

// Text reads all the text inside the current element.
func (x *Walker) Text() string { return string(x.AppendText(nil)) }

// AppendText is Text without the allocation.
func (x *Walker) AppendText(text []byte) []byte {
	for depth := len(x.open); x.err == nil && len(x.open) >= depth; {
		if x.next() == gosax.EventText {
			text = append(text, x.chars...)
		}
		x.Bound(len(text))
	}
	return text
}

// Bound ends the walk if a string that the caller is building has grown longer
// than a token may be.
func (x *Walker) Bound(length int) {
	if length > MaxToken && x.err == nil {
		x.err = ErrTooWide
	}
}

// next moves to the next token and returns its type.
func (x *Walker) next() uint8 {
	x.source.unused, x.unparsed, x.attributes = 0, nil, x.attributes[:0]
	token, err := x.tokens.Event()
	if errors.Is(err, io.EOF) || token.Type() == gosax.EventEOF {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		x.err = err
		return gosax.EventEOF
	}
	switch token.Type() {
	case gosax.EventStart:
		x.push(token.Bytes)
	case gosax.EventEnd:
		x.pop(token.Bytes)
	case gosax.EventText:
		x.chars = x.unescape(token.Bytes)
	case gosax.EventCData:
		x.chars = bytes.TrimSuffix(bytes.TrimPrefix(token.Bytes, []byte("<![CDATA[")), []byte("]]>"))
		return gosax.EventText
	case gosax.EventProcessingInstruction, gosax.EventComment:
		// Where the tokenizer ends these malformed tags depends on how its input is cut
		// up.
		for _, malformed := range [...]string{"<?>", "<!-->", "<!--->"} {
			if bytes.HasPrefix(token.Bytes, []byte(malformed)) {
				x.err = errMismatched
			}
		}
	case gosax.EventDocType:
		// The same holds for a DOCTYPE with declarations, which no Office file has.
		if bytes.Contains(token.Bytes[1:], []byte("<")) {
			x.err = errDeclarations
		}
	}
	return token.Type()
}

func (x *Walker) push(tag []byte) {
	var name []byte
	name, x.unparsed = gosax.Name(tag)
	local, known := x.names[string(name)]
	if !known {
		local = string(name)
		if len(name) > 256 {
			x.err = ErrTooWide
		}
		local = local[strings.IndexByte(local, ':')+1:]
		if len(x.names) < 1024 {
			x.names[string(name)] = local
		}
	}
	if x.open = append(x.open, local); len(x.open) > MaxDepth {
		x.err = ErrTooDeep
	}
}

func (x *Walker) pop(tag []byte) {
	// A tag that closes itself is given again as its own end.
	if tag[1] == '/' {
		name := bytes.TrimRight(tag[:len(tag)-1], " \t\r\n")
		if len(x.open) == 0 || !bytes.HasSuffix(name, []byte(x.Name())) {
			x.err = errMismatched
			return
		}
	}
	x.open = x.open[:len(x.open)-1]
}

// unescape leaves its input alone, which the tokenizer may read again.
func (x *Walker) unescape(text []byte) []byte {
	if bytes.IndexByte(text, '&') < 0 {
		return text
	}
	text, err := gosax.Unescape(bytes.Clone(text))
	if err != nil {
		x.err = err
	}
	return text
}

// meter fails once too much has been read towards a single token, since the
// tokenizer would buffer it without end.
type meter struct {
	r      io.Reader
	unused int
}

func (m *meter) Read(b []byte) (int, error) {
	if m.unused > MaxToken {
		return 0, ErrTooWide
	}
	n, err := m.r.Read(b)
	m.unused += n
	return n, err
}
