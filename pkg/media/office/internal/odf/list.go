package odf

import (
	"cmp"
	"strings"

	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/internal/xmlwalk"
)

// counters holds how far each level of a list has come from its start.
type counters [listLevels]int

// next counts an item, and gives its label.
func (c *counters) next(style listStyle, depth int) string {
	for i := range depth {
		c[i] = cmp.Or(c[i], 1) // a level that was skipped has had its first number
	}
	c[depth]++
	clear(c[depth+1:])
	level := style[depth]
	if !level.numbered {
		return markdown.Bullet
	}
	var numerals []string
	for i := max(depth+1-level.levelsShown, 0); i <= depth; i++ {
		if style[i].format != "" {
			numerals = append(numerals, markdown.Numeral(style[i].start+c[i]-1, style[i].format))
		}
	}
	return strings.TrimSpace(level.prefix + strings.Join(numerals, ".") + level.suffix)
}

type list struct {
	style    listStyle
	counters *counters
	depth    int
}

func (r *reader) list(x *xmlwalk.Walker, parent *list) {
	name := x.Attr("style-name")
	l := list{style: r.styles.lists[name]}
	if parent == nil {
		l.counters = r.countersFor(x, name)
	} else {
		l.counters, l.depth = parent.counters, min(parent.depth+1, listLevels-1)
		if l.style == nil {
			l.style = parent.style
		}
	}
	for element := range x.Children() {
		r.item(x, &l, element == "list-item")
	}
}

// countersFor starts a list, or takes up the one that it continues.
func (r *reader) countersFor(x *xmlwalk.Walker, style string) *counters {
	c := r.lists["#"+x.Attr("continue-list")]
	if c == nil && x.Bool("continue-numbering", false) {
		c = r.lists[style]
	}
	c = cmp.Or(c, new(counters))
	if len(r.lists) < maxStyles {
		r.lists[style] = c
		if id := x.Attr("id"); id != "" {
			r.lists["#"+id] = c
		}
	}
	return c
}

// item labels only its first paragraph. An item that only holds a deeper list is
// not counted.
func (r *reader) item(x *xmlwalk.Walker, l *list, labelled bool) {
	if start := x.Int("start-value", -1); start >= 0 {
		l.counters[l.depth] = start - l.style[l.depth].start
	}
	for name := range x.Children() {
		switch {
		case name == "list":
			r.list(x, l)
		case labelled && (name == "p" || name == "h"):
			role := markdown.Role{Level: l.depth, Label: l.counters.next(l.style, l.depth)}
			if name == "h" {
				role.Heading = x.Int("outline-level", 1)
			}
			r.paragraph(x, role)
			labelled = false
		default:
			r.block(x, name)
		}
	}
}

func (r *reader) headingRole(x *xmlwalk.Walker) markdown.Role {
	role := markdown.Role{Heading: min(max(x.Int("outline-level", 1), 1), listLevels)}
	if r.styles.outline[role.Heading-1].numbered && !x.Bool("is-list-header", false) {
		role.Label = r.outline.next(r.styles.outline, role.Heading-1)
	}
	return role
}
