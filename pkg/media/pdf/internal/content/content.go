// Package content runs the operators of a page, and finds what they draw:
// glyphs, lines, shapes and images, and where tagged text stands.
package content

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/attache/attache/pkg/media/pdf/internal/font"
	"github.com/attache/attache/pkg/media/pdf/internal/layout"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// Limits on one page.
const (
	maxBytes     = 64 << 20
	maxGlyphs    = 500_000
	maxFormDepth = 32
	// maxItems bounds the rules, the shapes, the pictures and the labels. A page
	// with more is a map or a plan.
	maxItems = 20_000
)

// Page is what a page's content holds.
type Page struct {
	layout.Drawing
	HasImages, HasInlineJPEG bool
	// Odd says that it uses an unknown operator, or a font or an image that was not
	// found. Damaged says that one of its streams is broken, and OverLimit that
	// reading was stopped.
	Odd, Damaged, OverLimit bool

	hasWrongChecksum bool
	shows            []show
}

// Reader reads a file's pages in batches. The glyphs of a batch can be placed
// once Finish has looked them up in their fonts, and until the next Read.
type Reader struct {
	file          *object.File
	fonts         *font.Catalogue
	formResources object.Value
	// named holds dictionaries of resources by where they start, as a long
	// dictionary may serve every page.
	named map[*byte]map[string]object.Value

	// These are the batch's.
	shows []show
	steps []step
	items int

	// These are the page's.
	page           Page
	tags           map[int]*layout.Tag
	budget, glyphs int
	deadline       <-chan struct{}
	forms          []int
	inAnnotation   bool
	path           path

	// These only save allocating: the page's content, a stream at each depth of
	// forms, and a string.
	content  []byte
	unpacked [maxFormDepth + 1]bytes.Buffer
	codes    []byte
}

// Reset makes a Reader, or its zero value, ready for a file. It keeps its memory.
func (r *Reader) Reset(file *object.File) {
	r.file, r.fonts, r.formResources = file, font.NewCatalogue(file), file.Root().Key("AcroForm", "DR")
	r.named, r.shows, r.steps, r.items = map[*byte]map[string]object.Value{}, r.shows[:0], r.steps[:0], 0
}

// Read adds a page to the batch. tags are those of its marked content.
func (r *Reader) Read(ctx context.Context, page object.Page, tags map[int]*layout.Tag, over []Appearance) Page {
	r.page, r.tags, r.budget, r.glyphs, r.content = Page{}, tags, maxBytes, 0, r.content[:0]
	r.deadline, r.forms, r.inAnnotation, r.path = ctx.Done(), r.forms[:0], false, path{r.path.parts[:0], r.path.straight[:0]}
	first, contents := len(r.shows), page.Key("Contents")
	r.page.Odd = !contents.Exists() && page.Mentions("/Contents")
	for stream := range contents.Items() {
		r.content = append(append(r.content, r.decode(stream)...), '\n')
	}
	r.run(r.content, page.Resources, newState(identity))
	for _, a := range over {
		r.drawAppearance(a, page.Resources)
	}
	// Some programs write wrong checksums, so one alone shows no damage.
	r.page.Damaged = r.page.Damaged || r.page.hasWrongChecksum && r.page.Odd
	r.page.shows = r.shows[first:]
	// Pages could otherwise leave the largest buffer behind at every depth.
	for i := range r.unpacked {
		if r.unpacked[i].Cap() > maxBytes/maxFormDepth {
			r.unpacked[i] = bytes.Buffer{}
		}
	}
	r.items += r.glyphs + len(r.page.Rules) + len(r.page.Shapes) + len(r.page.Pictures) + len(r.page.Labels)
	return r.page
}

// IsFull reports whether the batch takes enough memory to be finished.
func (r *Reader) IsFull() bool {
	const mostItems = 100_000
	return r.items > mostItems
}

// Finish ends a batch.
func (r *Reader) Finish(ctx context.Context) {
	r.fonts.Learn(ctx)
	r.shows, r.steps, r.items = r.shows[:0], r.steps[:0], 0
}

// spend reports whether the page may take so many more bytes, and has time left.
// Each operator that looks into another object asks, as that may be slow.
func (r *Reader) spend(bytes int) bool {
	select {
	case <-r.deadline:
		r.budget = -1
	default:
		r.budget -= bytes
	}
	r.page.OverLimit = r.page.OverLimit || r.budget < 0
	return r.budget >= 0
}

func (r *Reader) decode(stream object.Value) []byte {
	const leastCost = 256 // so that empty forms cannot be drawn without end
	if !r.spend(leastCost) {
		return nil
	}
	data, err := stream.DecodeIn(&r.unpacked[len(r.forms)], r.budget)
	switch r.budget -= len(data); {
	case !stream.IsStream():
		r.page.Odd = true
	case errors.Is(err, object.ErrTooLarge):
		r.page.OverLimit = true
	case errors.Is(err, zlib.ErrChecksum):
		r.page.hasWrongChecksum = true
	case err != nil:
		r.page.Damaged = true
	}
	return data
}

// state is what "q" saves.
type state struct {
	matrix                 matrix
	whiteFill, whiteStroke bool
	fill                   uint32
	leading                float64
	style
	mark
}

func newState(m matrix) state { return state{matrix: m, stretch: 1} }

// operands are the last few before an operator. None has more than six.
type operands []object.Token

func (o operands) at(i int) object.Token {
	if i < 0 || i >= len(o) {
		return nil
	}
	return o[i]
}

// last leaves out operands that no operator has used, as viewers do.
func (o operands) last(n int) operands { return o[max(len(o)-n, 0):] }

func (o operands) float(i int) float64 { return o.at(i).Float() }

func (o operands) matrix() matrix {
	return matrix{o.float(0), o.float(1), o.float(2), o.float(3), o.float(4), o.float(5)}
}

func (o operands) checksum() (sum uint32) {
	for _, token := range o {
		sum = crc32.Update(sum, crc32.IEEETable, token)
	}
	return sum
}

// isWhite reads the components of a colour.
func (o operands) isWhite() bool {
	const cmyk = 4
	return !slices.ContainsFunc(o, func(c object.Token) bool {
		return len(o) == cmyk && c.Float() > 0.02 || len(o) != cmyk && c.Float() < 0.98
	})
}

func (r *Reader) run(data []byte, resources object.Value, s state) {
	const mostOperands, mostSaved = 6, 256
	var saved []state
	named := r.entries(resources)
	t := text{line: identity, moved: true, fonts: r.entries(named["Font"]), properties: r.entries(named["Properties"])}
	xobjects, args := r.entries(named["XObject"]), make(operands, 0, mostOperands)
	for token, rest := object.Cut(data); len(token) > 0; token, rest = object.Cut(rest) {
		if !token.IsKeyword() {
			if len(args) == mostOperands {
				args = slices.Delete(args, 0, 1)
			}
			args = append(args, token)
			continue
		}
		switch string(token) {
		case "q":
			saved = append(saved[max(len(saved)-mostSaved, 0):], s)
		case "Q":
			if n := len(saved) - 1; n >= 0 {
				saved[n].mark = s.mark
				s, saved = saved[n], saved[:n]
			}
		case "cm":
			s.matrix = args.matrix().times(s.matrix)
		case "g", "rg", "k":
			s.fill, s.whiteFill = args.checksum(), args.isWhite()
		case "G", "RG", "K":
			s.whiteStroke = args.isWhite()
		case "sc", "scn": // one component may be an amount of ink
			s.fill, s.whiteFill = args.checksum(), len(args) > 2 && args.isWhite()
		case "SC", "SCN":
			s.whiteStroke = len(args) > 2 && args.isWhite()
		case "m", "l", "c", "v", "y", "re", "h":
			r.path.extend(token[0], args, s.matrix)
		case "S", "s", "f", "F", "f*", "B", "B*", "b", "b*", "n":
			r.paint(token[0], &s)
		case "Do":
			r.draw(xobjects[args.last(1).at(0).Name()], resources, s)
		case "BI":
			var image object.Value
			image, rest = r.file.CutInlineImage(rest)
			r.page.Odd = r.page.Odd || rest == nil
			r.page.HasInlineJPEG = r.page.HasInlineJPEG || image.Codec() != ""
			r.addImage(&s)
		default:
			r.runText(token, args, &t, &s)
		}
		args = args[:0]
	}
	// A bracket that is never closed swallows the operators after it.
	r.page.Odd = r.page.Odd || slices.ContainsFunc(args, func(t object.Token) bool { return bytes.Contains(t, []byte("ET")) })
}

func (r *Reader) entries(resources object.Value) map[string]object.Value {
	if !resources.Exists() {
		return nil
	}
	all, ok := r.named[&resources.Token[0]]
	if !ok {
		all = maps.Collect(resources.Entries())
		// What is short is as quickly read again.
		if len(resources.Token) > 512 {
			r.named[&resources.Token[0]] = all
		}
	}
	return all
}

func (r *Reader) draw(xobject, resources object.Value, s state) {
	if !r.spend(0) {
		return
	}
	switch xobject.Key("Subtype").Name() {
	case "":
		r.page.Odd = true
	case "Image":
		r.addImage(&s)
	case "Form":
		r.drawForm(xobject, resources, s)
	}
}

// drawForm draws a form that draws itself only once, as viewers do.
func (r *Reader) drawForm(form, resources object.Value, s state) {
	if slices.Contains(r.forms, form.Number) {
		return
	}
	if len(r.forms) == maxFormDepth {
		r.page.OverLimit = true
		return
	}
	if own := form.Key("Resources"); own.Exists() {
		resources = own
	}
	s.matrix = formMatrix(form).times(s.matrix)
	r.forms = append(r.forms, form.Number)
	r.run(r.decode(form), resources, s)
	r.forms = r.forms[:len(r.forms)-1]
}

func formMatrix(form object.Value) matrix {
	if m := form.Key("Matrix").Floats(); len(m) == len(identity) {
		return matrix(m)
	}
	return identity
}

// addImage takes an image that is stretched thin for a rule.
func (r *Reader) addImage(s *state) {
	r.page.HasImages = true
	if box := s.matrix.box(layout.Box{MaxX: 1, MaxY: 1}); !r.addThin(box, false) {
		r.addPicture(box, s)
	}
}

func (r *Reader) addPicture(box layout.Box, s *state) {
	r.page.Pictures = add(r.page.Pictures, layout.Picture{Box: box, Description: s.description()})
}

func add[T any](items []T, item T) []T {
	if len(items) == maxItems {
		return items
	}
	return append(items, item)
}
