package object

import "iter"

// maxDepth bounds how far a tree is followed.
const maxDepth = 64

// Visited keeps a walk from entering a value twice, as a tree may loop.
type Visited map[*byte]bool

// Enter reports whether a walk may go into a value at some depth.
func (seen Visited) Enter(v Value, depth int) bool {
	if !v.Exists() || depth > maxDepth || seen[&v.Token[0]] {
		return false
	}
	seen[&v.Token[0]] = true
	return true
}

// Page is a page's dictionary, and the entries that it has or inherits.
type Page struct {
	Value
	Resources, MediaBox Value
}

// Pages returns up to most of the file's pages, in order.
func (f *File) Pages(most int) (pages []Page) {
	seen := Visited{}
	var walk func(node Page, depth int)
	walk = func(node Page, depth int) {
		var kids Value
		for key, value := range node.Entries() {
			switch {
			case !value.Exists():
			case key == "Resources":
				node.Resources = value
			case key == "MediaBox":
				node.MediaBox = value
			case key == "Kids":
				kids = value
			}
		}
		if !kids.IsArray() && node.IsDictionary() {
			pages = append(pages, node)
		} else if seen.Enter(node.Value, depth) {
			for node.Value = range kids.Items() {
				if len(pages) < most {
					walk(node, depth+1)
				}
			}
		}
	}
	walk(Page{Value: f.Root().Key("Pages")}, 0)
	return pages
}

// Names returns the keys and values of a name tree.
func (v Value) Names() iter.Seq2[Token, Value] {
	return func(yield func(Token, Value) bool) { v.walkNames(Visited{}, 0, yield) }
}

func (v Value) walkNames(seen Visited, depth int, yield func(Token, Value) bool) bool {
	if !seen.Enter(v, depth) {
		return true
	}
	var key Token
	for item := range v.Key("Names").Items() {
		if key == nil {
			key = item.Token
			continue
		}
		if !yield(key, item) {
			return false
		}
		key = nil
	}
	for kid := range v.Key("Kids").Items() {
		if !kid.walkNames(seen, depth+1, yield) {
			return false
		}
	}
	return true
}
