package webpage

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/attache/attache/pkg/media/internal/ascii"
	"github.com/attache/attache/pkg/media/internal/markdown"
)

// maxQuotes bounds the marks before a line of a long thread of replies.
const maxQuotes = 8

// document is what all the parts of a page share.
type document struct {
	w       *markdown.Writer
	options Options
	// lists holds the next number of each open list.
	lists  []int
	quotes int
	hidden bool
	buffer []byte
}

// flow turns the content of a page, or of a table's cell, into paragraphs.
type flow struct {
	*document
	// line is nil until the paragraph has some text.
	line *markdown.Line
	role markdown.Role
	// started says that the line has text, and spaced that it is empty or ends
	// in a space.
	started, spaced bool
	keepsBreaks     bool
	// A link around several paragraphs is written only with the first. link is the
	// latest link in this paragraph, and linked the latest in earlier paragraphs.
	link, linked string
}

func (d *document) newFlow() *flow { return &flow{document: d, spaced: true} }

// write writes what is under parent.
func (d *document) write(parent *html.Node, style markdown.Style) {
	f := d.newFlow()
	f.children(parent, style)
	f.endLine()
}

// endLine keeps a role for the next line if this one is blank, as in <li><p>.
func (f *flow) endLine() {
	if f.started {
		f.line.End(f.role)
		f.line, f.role, f.linked = nil, markdown.Role{}, f.link
	}
	f.started, f.spaced = false, true
}

func (f *flow) children(parent *html.Node, style markdown.Style) {
	for n := parent.FirstChild; n != nil && !f.w.Full(); n = n.NextSibling {
		switch {
		case n.Type == html.TextNode:
			f.text(n.Data, style)
		case n.Type != html.ElementNode:
		case !f.hidden && isHidden(n):
			f.hiddenElement(n)
		default:
			f.element(n, styleOf(n, style))
		}
	}
}

// text collapses white space, as a browser does, and with it the unseen
// characters that pad a newsletter.
func (f *flow) text(text string, style markdown.Style) {
	out := f.buffer[:0]
	for rest := text; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case r > ' ' && r <= '~':
			size = plainLength(rest)
			out, f.started, f.spaced = append(out, rest[:size]...), true, rest[size-1] == ' '
		case r == '\n' && f.keepsBreaks && f.started:
			out, f.spaced = append(out, '\n'), true
		case r <= ' ', r == '\u00A0', r == '\u2007':
			if !f.spaced {
				out, f.spaced = append(out, ' '), true
			}
		case r == '\u200B', r == '\uFEFF', r == '\u034F', r == '\u00AD', r == '\u200C' && f.spaced:
		default:
			out, f.started, f.spaced = utf8.AppendRune(out, r), true, false
		}
		rest = rest[size:]
	}
	if f.buffer = out; len(out) == 0 {
		return
	}
	if f.link = style.Link; style.Link == f.linked {
		style.Link = ""
	}
	if text != string(out) { // most text is unchanged, and needs no copy
		text = string(out)
	}
	f.add(text, style)
}

func (f *flow) add(text string, style markdown.Style) {
	if f.line == nil {
		f.line = f.w.Line()
	}
	f.line.Add(text, style)
}

// plainLength measures some words of ASCII, with single spaces between them,
// that text starts with.
func plainLength(text string) int {
	const most = 256 // or a line of many double spaces would be scanned once for each
	plain := text[:ascii.Printable(text[:min(len(text), most)])]
	plain, _, _ = strings.Cut(plain, "  ")
	return len(plain)
}

func (f *flow) space() { f.text(" ", markdown.Style{}) }

func styleOf(n *html.Node, style markdown.Style) markdown.Style {
	switch n.DataAtom {
	case atom.A:
		style.Link = absolute(attribute(n, "href"))
	case atom.Sup:
		style.Script = markdown.Superscript
	case atom.Sub:
		style.Script = markdown.Subscript
	case atom.S, atom.Strike, atom.Del:
		style.Struck = true
	}
	style.Struck = style.Struck || strings.Contains(attribute(n, "style"), "line-through")
	return style
}

// absolute drops an address that leads nowhere without the rest of the site.
func absolute(address string) string {
	address = strings.TrimSpace(address)
	scheme, _, _ := strings.Cut(address, ":")
	switch strings.ToLower(scheme) {
	case "http", "https", "ftp", "mailto", "tel":
		return address
	}
	return ""
}

func isHidden(n *html.Node) bool {
	// A page that hides all of itself has a script that shows it.
	return len(n.Attr) > 0 && n.DataAtom != atom.Html && n.DataAtom != atom.Body && (has(n, "hidden") || css(n, "display") == "none")
}

// hiddenElement marks all that an element hides at once.
func (f *flow) hiddenElement(n *html.Node) {
	f.hidden = true
	text := f.w.Flatten(func() {
		inner := f.newFlow()
		inner.element(n, markdown.Style{})
		inner.endLine()
	})
	f.hidden = false
	if text != "" {
		f.add(text, markdown.Style{Hidden: true})
		f.started, f.spaced = true, false
	}
}

func (f *flow) element(n *html.Node, style markdown.Style) {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Noframes, atom.Noembed, atom.Datalist, atom.Rp:
	case atom.Template:
		if has(n, "shadowrootmode") {
			f.children(n, style)
		}
	case atom.Br:
		if f.started {
			f.line.Plain("\n")
			f.spaced = true
		}
	case atom.Rt:
		f.text("("+words(n)+")", style)
	case atom.Img, atom.Svg, atom.Video, atom.Audio, atom.Iframe, atom.Frame, atom.Embed, atom.Canvas:
		f.text(f.mark(n), markdown.Style{})
	case atom.Math:
		f.text("$"+formula(n)+"$", style)
	case atom.Input, atom.Select, atom.Textarea:
		f.text(" "+field(n)+" ", style)
	case atom.Table:
		f.endLine()
		f.table(n, style)
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		f.block(n, style, markdown.Role{Heading: int(n.Data[1] - '0')})
	case atom.Ol, atom.Ul:
		f.lists = append(f.lists, number(n, "start", 1))
		f.block(n, style, markdown.Role{})
		f.lists = f.lists[:len(f.lists)-1]
	case atom.Li:
		f.block(n, style, f.nextItem(n))
	case atom.Pre:
		f.endLine()
		f.w.Code("", rawText(n))
	case atom.Blockquote:
		f.quote(n, style)
	default:
		f.container(n, style)
	}
}

func (f *flow) container(n *html.Node, style markdown.Style) {
	// KaTeX draws a formula a second time, and a filing lists its data for machines.
	if attribute(n, "class") == "katex-html" || n.Data == "ix:header" {
		return
	}
	outer := f.keepsBreaks
	f.keepsBreaks = outer || strings.HasPrefix(css(n, "white-space"), "pre")
	switch {
	case isBlock(n.DataAtom):
		f.endLine()
		f.children(n, style)
		f.endLine()
	case n.DataAtom == atom.Button, n.DataAtom == atom.Label, n.DataAtom == atom.A && n.PrevSibling != nil && n.PrevSibling.DataAtom == atom.A:
		// On screen, a style sheet puts space around these elements.
		f.space()
		fallthrough
	default:
		f.children(n, style)
	}
	f.keepsBreaks = outer
}

func (f *flow) block(n *html.Node, style markdown.Style, role markdown.Role) {
	f.endLine()
	f.role = role
	f.children(n, style)
	f.endLine()
	f.role = markdown.Role{}
}

func (f *flow) quote(n *html.Node, style markdown.Style) {
	f.endLine()
	if f.quotes++; f.quotes > maxQuotes {
		f.write(n, style)
	} else {
		f.w.Quote(func() { f.write(n, style) })
	}
	f.quotes--
}

func (f *flow) nextItem(item *html.Node) markdown.Role {
	role := markdown.Role{Label: markdown.Bullet, Level: max(len(f.lists)-1, 0)}
	if item.Parent.DataAtom == atom.Ol && len(f.lists) > 0 {
		n := number(item, "value", f.lists[role.Level])
		role.Label = markdown.Numeral(n, attribute(item.Parent, "type")) + "."
		f.lists[role.Level] = n + 1
	}
	return role
}
