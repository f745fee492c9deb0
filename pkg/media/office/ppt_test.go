package office

import (
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
)

// presentation numbers its objects from 2, after the document. They replace
// those of an earlier save, which is left in the file.
func presentation(slides, shared string, objects ...string) binaryFile {
	stream := node(0x03EE, 0, node(0x040C, 0, drawingOf(drawnShape(1, textbox(4, "Deleted")))))
	edit := len(stream) + 20
	stream += node(0x1772, 0, u32(2<<20|1, 0, 0)) + node(0x0FF5, 0, u32(0, 0, 0, len(stream), 1, 0, 0))
	directory := u32((len(objects)+1)<<20 | 1)
	for _, object := range append([]string{node(0x03E8, 0, node(0x0FF0, 0, slides), shared)}, objects...) {
		directory, stream = directory+u32(len(stream)), stream+object
	}
	directory = node(0x1772, 0, directory)
	return binaryFile{media.PPT, map[string]string{
		"PowerPoint Document": stream + directory + node(0x0FF5, 0, u32(0, 0, edit, len(stream), 1, 0, 0)),
		"Current User":        node(0x0FF6, 0, u32(20, 0xE391C05F, len(stream)+len(directory))),
	}}
}

func textbox(kind int, text string, more ...string) string {
	return node(0xF00D, 0, node(0x0F9F, 0, u32(kind)), node(0x0FA0, 0, wide(text)), strings.Join(more, ""))
}

func binaryShow(repeats int) binaryFile {
	down := func(top int) string { return node(0xF010, 0, u16(top, 0, 500, top+400)) }
	entry := func(object, id int) string { return node(0x03F3, 0, u32(object, 0, 0, id, 0)) }
	tagged := func(content string) string { return node(0x1388, 0, node(0x138A, 0, node(0x138B, 0, content))) }
	cell := func(text string, edges ...int) string {
		return drawnShape(9, node(0xF00F, 0, u32(edges...)), textbox(4, text))
	}
	first := node(0x03EE, 0, node(0x03EF, 0, zeros(12), u32(70, 80)), node(0x040C, 0, drawingOf(
		drawnShape(1, down(1000), showing("A map")),
		drawnShape(2, down(500), textbox(1, "Dot\rInner\rFirst\rSecond", node(0x0FA1, 0,
			u32(4), u16(0), u32(0, 6), u16(1), u32(0, 13), u16(0), u32(0, 10, 0, 13, 1<<10), u16(1<<10)),
			node(0x0FF2, 0, node(0x0FF3, 0, u32(0, 5))), node(0x0FDF, 0, u32(4, 9))),
			node(0xF011, 0, tagged(node(0x0FAC, 0, zeros(12), u32(3<<24), u16(1, 9, 2), zeros(8))))),
		drawnShape(3, down(3000), node(0xF00D, 0, node(0x0F9E, 0, u32(0)))),
	)), tagged(node(0x2EE0, 0, node(0x0FBA, 0, wide("Ada")), node(0x0FBA, 1, wide("Why?")))))
	second := node(0x03EE, 0, node(0x03F9, 0, zeros(10), u16(4)), node(0x040C, 0, drawingOf(
		node(0xF003, 0, drawnShape(4, down(0), node(0xF122, 1, u16(0x039F), u32(1))),
			cell("b", 50, 20, 100, 40), cell("a", 0, 20, 50, 40), cell("Wide", 0, 0, 100, 20), cell("", 0, 20, 100, 20)),
		node(0xF003, 0, drawnShape(5, down(900)), cell("Lower", 0, 50, 90, 90), cell("Upper", 0, 0, 90, 40)),
	)))
	return presentation(
		strings.Repeat(entry(3, 256)+node(0x0F9F, 0, u32(0))+node(0x0FA8, 0, "Caf\xE9")+entry(2, 257), repeats),
		node(0x0FF0, 1, entry(4, 70))+node(0x0FF0, 2, entry(5, 80))+node(0x040B, 0, pictureStore(picture(100)))+
			node(0x0409, 0, node(0x0FD7, 0, node(0x0FD3, 0, u32(5)), node(0x0FBA, 1, wide("https://example.com")))),
		second, first,
		node(0x03F8, 0, node(0x0FA3, 1, u16(1), u32(1), u16(1), u32(0))),
		node(0x03F0, 0, node(0x040C, 0, drawingOf(drawnShape(6, textbox(2, "Smile"))))))
}

func TestBinaryPowerPoint(t *testing.T) {
	const want = `
--- Slide 1 ---

# Café

- Dot
   - [Inner](https://example.com)
b) First
c) Second

[Picture 1: A map]

Speaker notes: Smile

Comment: Ada: Why?

--- Slide 2 ---

[This slide is hidden.]

Wide	
a	b

Upper

Lower`
	binaryShow(1).check(t, want, picture(100))
	binaryShow(1).with("Current User", "").check(t, want, picture(100))
}
