package webpage

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxTags bounds a page, whose tree takes some 300 bytes for each tag.
const maxTags = 3_000_000

// parse also reports whether the tree holds all of the page.
func parse(page []byte) (root *html.Node, whole bool) {
	end := 0
	if len(page) <= maxTags {
		end = len(page)
	}
	for tags := 0; tags < maxTags && end < len(page); tags++ {
		next := bytes.IndexByte(page[end:], '>')
		if end += next + 1; next < 0 {
			end = len(page)
		}
	}
	whole, page = end == len(page), withEndTags(page[:end])
	// No script runs here, so <noscript> holds content.
	root, err := html.ParseWithOptions(bytes.NewReader(page), html.ParseOptionEnableScripting(false))
	if err != nil {
		root = unnested(page)
	}
	return root, whole
}

// withEndTags writes XHTML's <title/> as <title></title>. HTML ignores the
// slash, and would take the rest of the page for the title.
func withEndTags(page []byte) []byte {
	var out []byte
	copied := 0
	for at := 0; ; at += len("/>") {
		length := bytes.Index(page[at:], []byte("/>"))
		if length < 0 {
			break
		}
		tag := page[at+bytes.LastIndexByte(page[at:at+length], '<')+1 : min(at+length+1, len(page))]
		at += length
		name := tag[:max(bytes.IndexAny(tag, " \t\r\n/"), 0)]
		// In <a href=/docs/> the slash is part of the address.
		closed := len(tag) == len(name)+1 || len(tag) > 1 && strings.IndexByte("\"' \t\r\n", tag[len(tag)-2]) >= 0
		if a := atom.Lookup(name); a != 0 && closed && !isVoid(a) && bytes.IndexByte(tag, '>') < 0 {
			out = append(append(append(out, page[copied:at]...), "></"...), name...)
			copied = at + 1
		}
	}
	if out == nil {
		return page
	}
	return append(out, page[copied:]...)
}

func isVoid(a atom.Atom) bool {
	return slices.Contains([]atom.Atom{atom.Br, atom.Img, atom.Hr, atom.Meta, atom.Link, atom.Input, atom.Col, atom.Source, atom.Wbr}, a)
}

// unnested builds a flat tree for a page that nests too deeply for the parser,
// such as a page that never closes its <div> or <font> tags. It keeps the text,
// line by line.
func unnested(page []byte) *html.Node {
	root := &html.Node{Type: html.DocumentNode}
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for inCode := false; tokens.Next() != html.ErrorToken; {
		t := tokens.Token()
		switch {
		case t.Type == html.TextToken && !inCode:
			root.AppendChild(&html.Node{Type: html.TextNode, Data: t.Data})
		case t.DataAtom == atom.Td || t.DataAtom == atom.Th:
			root.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
		case isBlock(t.DataAtom) || t.DataAtom == atom.Br:
			root.AppendChild(&html.Node{Type: html.ElementNode, DataAtom: atom.Br})
		case t.DataAtom == atom.Img:
			root.AppendChild(&html.Node{Type: html.ElementNode, DataAtom: atom.Img, Attr: t.Attr})
		}
		inCode = t.Type == html.StartTagToken && (t.DataAtom == atom.Script || t.DataAtom == atom.Style)
	}
	return root
}

func isBlock(a atom.Atom) bool {
	switch a {
	case atom.P, atom.Div, atom.Hr, atom.Pre, atom.Blockquote, atom.Center, atom.Address,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Ol, atom.Ul, atom.Li, atom.Dl, atom.Dt, atom.Dd, atom.Table, atom.Caption, atom.Tr,
		atom.Main, atom.Section, atom.Article, atom.Aside, atom.Header, atom.Footer, atom.Nav,
		atom.Figure, atom.Figcaption, atom.Details, atom.Summary, atom.Dialog, atom.Form, atom.Fieldset, atom.Legend:
		return true
	}
	return false
}

// find returns the first element of HTML under n that has one of the names.
func find(n *html.Node, names ...atom.Atom) *html.Node {
	for inner := range n.Descendants() {
		if inner.Namespace == "" && slices.Contains(names, inner.DataAtom) {
			return inner
		}
	}
	return nil
}

// rawText is all the text under n, with a line break for each <br>.
func rawText(n *html.Node) string {
	var text strings.Builder
	for inner := range n.Descendants() {
		switch {
		case inner.Type == html.TextNode && inner.Parent.DataAtom != atom.Script && inner.Parent.DataAtom != atom.Style:
			text.WriteString(inner.Data)
		case inner.DataAtom == atom.Br, isBlock(inner.DataAtom) && !strings.HasSuffix(text.String(), "\n"):
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// words is the text under n, on one line.
func words(n *html.Node) string { return strings.Join(strings.Fields(rawText(n)), " ") }

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func has(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func number(n *html.Node, name string, otherwise int) int {
	if digits := attribute(n, name); digits != "" {
		if value, err := strconv.Atoi(strings.TrimSpace(digits)); err == nil {
			return value
		}
	}
	return otherwise
}

// css gives the value of a property in an element's own style.
func css(n *html.Node, property string) string {
	if style := attribute(n, "style"); strings.Contains(style, property) {
		for rule := range strings.SplitSeq(style, ";") {
			if name, value, _ := strings.Cut(rule, ":"); strings.TrimSpace(name) == property {
				return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(value), "!important"))
			}
		}
	}
	return ""
}
