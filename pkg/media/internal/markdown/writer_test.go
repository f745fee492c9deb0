package markdown

import "testing"

func TestLayoutThatSaysNothingIsLeftOut(t *testing.T) {
	styled := func(text string, style Style) func(*Writer) {
		return func(w *Writer) {
			line := w.Line()
			line.Add(text, style)
			line.End(Role{})
		}
	}
	for want, write := range map[string]func(*Writer){
		"One. Two 3 kg\n":                 styled("One.  Two\u00A0 3\u00A0kg", Style{}),
		"  if x:   # wide\n":              styled("  if x:   # wide", Style{}),
		"Tea\t\t3\n":                      styled("Tea \t \t  3", Style{}),
		"a b   c d\te f\n":                styled("a  b   c  d\te  f", Style{}),
		"example.com\n":                   styled("example.com", Style{Link: "https://www.example.com/"}),
		"[a.com](https://b.com)\n":        styled("a.com", Style{Link: "https://b.com"}),
		"[12]\n":                          styled("[12]", Style{Script: Superscript}),
		"Footer: Acme Ltd\n\nFooter: 7\n": func(w *Writer) { w.Margins("Footer", []string{"_____", "Acme Ltd", "Page # of #", "Acme\tLtd", "7"}) },
		"## Sheet: S\n\n\tA\tD\n1\ta\n2\t\tb\n\n- Merged cells: A1:D1, A2:A3\n": func(w *Writer) {
			s := w.Sheet("S", false)
			s.Cell(1, 1, "a")
			s.Cell(2, 4, "b")
			for _, cells := range []string{"A1:D1", "A2:A3", "A4:C4", "D2:F2"} {
				s.Merge(cells)
			}
			s.End()
		},
	} {
		if got := written(write); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
