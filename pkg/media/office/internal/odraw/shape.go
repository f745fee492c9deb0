package odraw

import (
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/binfile"
)

// The record types of the data that all drawings share, and of a single drawing.
const (
	DrawingGroupContainer = 0xF000
	DrawingContainer      = 0xF002
)

const (
	groupContainer  = 0xF003
	shapeContainer  = 0xF004
	groupSpace      = 0xF009
	shapeIdentity   = 0xF00A
	primaryOptions  = 0xF00B
	clientTextbox   = 0xF00D
	childAnchor     = 0xF00F
	clientAnchor    = 0xF010
	clientData      = 0xF011
	tertiaryOptions = 0xF122
)

// The properties of a shape.
const (
	wordArtText     = 0x00C0
	cropTop         = 0x0100
	cropBottom      = 0x0101
	cropLeft        = 0x0102
	cropRight       = 0x0103
	pictureIndex    = 0x0104
	pictureName     = 0x0105
	fillType        = 0x0180
	fillPicture     = 0x0186
	description     = 0x0381
	tableProperties = 0x039F
	groupFlags      = 0x03BF
)

// Groups are nested no deeper than this. Members beyond it are not read.
const maxDepth = 32

// Shape is a shape or a group.
type Shape struct {
	ID int
	// Anchor, Data and Text are in a form that is the host program's own.
	Anchor, Data, Text Record
	// Ordinal counts the drawing's shapes that have Data, from 1.
	Ordinal int
	// Box is where a member stands in its group.
	Box     markdown.Box
	Members []*Shape

	flags int
	// space is the extent of a group in the units of its members.
	space   markdown.Box
	options [2]Record
}

// Shapes returns the shapes of a drawing, from back to front.
func Shapes(drawing Record) []*Shape {
	return readShape(drawing.Find(groupContainer), 0, new(int)).Members
}

func readShape(r Record, depth int, withData *int) *Shape {
	const deleted = 0x08
	if r.Type == groupContainer && depth < maxDepth {
		// A group is described by the first shape in it.
		var group *Shape
		for child := range r.Children() {
			if child.Type != shapeContainer && child.Type != groupContainer {
				continue
			}
			if s := readShape(child, depth+1, withData); group == nil {
				group = s
			} else if s.flags&deleted == 0 {
				group.Members = append(group.Members, s)
			}
		}
		if group != nil {
			return group
		}
	}
	s := &Shape{}
	for child := range r.Children() {
		switch child.Type {
		case shapeIdentity:
			s.ID, s.flags = child.U32(0), child.U32(4)
		case groupSpace:
			s.space = Rectangle(child.Bytes)
		case childAnchor:
			s.Box = Rectangle(child.Bytes)
		case primaryOptions:
			s.options[0] = child
		case tertiaryOptions:
			s.options[1] = child
		case clientAnchor:
			s.Anchor = child
		case clientTextbox:
			s.Text = child
		case clientData:
			*withData++
			s.Data, s.Ordinal = child, *withData
		}
	}
	return s
}

// Rectangle reads a left, a top, a right and a bottom edge.
func Rectangle(b binfile.Bytes) markdown.Box { return Between(b.I32(0), b.I32(4), b.I32(8), b.I32(12)) }

// Between gives the box between four edges.
func Between(left, top, right, bottom int) markdown.Box {
	return markdown.Box{X: float64(left), Y: float64(top), Width: float64(right - left), Height: float64(bottom - top)}
}

// property returns a property's value, and its data if the value is a length.
func (s *Shape) property(id int) (value int, data binfile.Bytes) {
	const entrySize, idBits, hasData = 6, 0x3FFF, 0x8000
	for _, table := range s.options {
		rest := table.Bytes
		for entries := rest.Take(entrySize * table.Instance); len(entries) > 0; {
			entry := entries.Take(entrySize)
			if data = nil; entry.U16(0)&hasData != 0 {
				data = rest.Take(entry.U32(2))
			}
			if entry.U16(0)&idBits == id {
				return entry.U32(2), data
			}
		}
	}
	return 0, nil
}

func (s *Shape) number(id int) int {
	value, _ := s.property(id)
	return value
}

func (s *Shape) text(id int) string {
	_, data := s.property(id)
	return data.UTF16()
}

// IsTable reports whether a group's members are the cells and rules of a table.
func (s *Shape) IsTable() bool { return s.number(tableProperties)&1 != 0 }

// IsHidden reports whether the shape is not shown.
func (s *Shape) IsHidden() bool {
	const hiddenAndSet = 0x00020002
	return s.number(groupFlags)&hiddenAndSet == hiddenAndSet
}

// IsObject reports whether the shape stands for another program's object.
func (s *Shape) IsObject() bool { return s.flags&0x10 != 0 }
