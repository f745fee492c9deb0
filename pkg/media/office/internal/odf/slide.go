package odf

import (
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/internal/xmlwalk"
)

func (r *reader) slides(x *xmlwalk.Walker) {
	footers := map[string]string{}
	for name := range x.Children() {
		switch name {
		case "footer-decl":
			id := x.Attr("name")
			footers[id] = x.Text()
		case "page":
			footer := footers[x.Attr("use-footer-name")]
			r.slide(x)
			r.w.Running(markdown.SlideFooter, footer)
		}
	}
}

// slide puts the title first, and the rest in reading order.
func (r *reader) slide(x *xmlwalk.Walker) {
	r.w.Slide(r.styles.of(x).Hidden)
	var rest []markdown.Placed
	for name := range x.Children() {
		switch {
		case x.Attr("class") == "title":
			r.w.Heading(1, r.w.Flatten(func() { r.block(x, name) }))
		case x.Attr("class") == "footer":
			footer := r.w.Flatten(func() { r.block(x, name) })
			rest = append(rest, markdown.Placed{Fragment: r.w.SetAside(func() { r.w.Running(markdown.SlideFooter, footer) })})
		case name == "notes":
			rest = append(rest, markdown.Placed{Fragment: r.w.SetAside(func() { r.w.Labelled(markdown.SpeakerNotes, r.flatten(x)) })})
		default:
			rest = r.appendShape(rest, x, name)
		}
	}
	r.w.Arrange(rest)
}

// appendShape sets a shape aside with its place, unless it gives nothing.
func (r *reader) appendShape(shapes []markdown.Placed, x *xmlwalk.Walker, name string) []markdown.Placed {
	var shape markdown.Placed
	switch name {
	case "g", "a":
		shape.Fragment = r.w.SetAside(func() { shape.Box = r.group(x) })
	case "annotation":
		shape.Fragment = r.w.SetAside(func() { r.block(x, name) })
	default:
		shape.Box = boxOf(x)
		shape.Fragment = r.w.SetAside(func() { r.block(x, name) })
	}
	if shape.IsEmpty() {
		return shapes
	}
	return append(shapes, shape)
}

// group writes a group's members, and returns the box around them.
func (r *reader) group(x *xmlwalk.Walker) (box markdown.Box) {
	var members []markdown.Placed
	for name := range x.Children() {
		members = r.appendShape(members, x, name)
	}
	r.w.Arrange(members)
	for _, member := range members {
		box = box.Union(member.Box)
	}
	return box
}
