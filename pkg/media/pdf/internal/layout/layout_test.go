package layout

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// Every glyph here is 10 high and 5 wide, and y counts down from the top.

// at sets text in a line, with spaces left as gaps.
func at(x, y float64, text string) []Glyph {
	var glyphs []Glyph
	for _, r := range text {
		if r != ' ' {
			glyphs = append(glyphs, Glyph{Text: string(r), X: x, Y: -y, DX: 1, Width: 5, Size: 10})
		}
		x += 5
	}
	return glyphs
}

func column(x, y float64, lines ...string) []Glyph {
	var glyphs []Glyph
	for i, line := range lines {
		glyphs = append(glyphs, at(x, y+12*float64(i), line)...)
	}
	return glyphs
}

// across draws two columns row by row, the right one some way lower.
func across(left, right []string, lower float64) []Glyph {
	var glyphs []Glyph
	for i := range left {
		y := 12 * float64(i)
		glyphs = slices.Concat(glyphs, at(0, y, left[i]), at(200, y+lower, right[i]))
	}
	return glyphs
}

func changed(glyphs []Glyph, change func(g *Glyph)) []Glyph {
	for i := range glyphs {
		change(&glyphs[i])
	}
	return glyphs
}

func reversed(glyphs []Glyph) []Glyph {
	slices.Reverse(glyphs)
	return glyphs
}

// visual spells right-to-left text from left to right, as it stands on paper.
func visual(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func read(glyphs []Glyph, fields ...Box) string {
	var p Page
	for _, g := range glyphs {
		p.Add(g)
	}
	return p.Read(Drawing{Fields: fields}).Text
}

func TestReadingOrder(t *testing.T) {
	left := []string{"The tide came in over the flats", "before the boats were ready, and", "the crews waited on the sea wall", "until the light had gone out of", "the sky above the harbour mouth."}
	right := []string{"Nobody spoke of the nets, which", "had been left out since morning", "and would be torn by the time it", "was safe to fetch them, if they", "were still there to be fetched."}
	prose := strings.Join(left, " ") + "\n" + strings.Join(right, " ")
	questions := []string{"Where does the ferry leave from?", "When does the last one sail out?", "How much does a return trip cost?", "Who may travel without a ticket?"}
	answers := []string{"From the pier behind the market.", "At ten, or at nine in the winter.", "Four pounds, and two for a bicycle.", "Children under five, and the dogs."}
	small := func(g *Glyph) { g.Size = 7 }
	space := func(x float64) []Glyph { return []Glyph{{Text: " ", X: x, DX: 1, Width: 3, Size: 10}} }

	for name, c := range map[string]struct {
		glyphs [][]Glyph
		want   string
	}{
		"nothing":                       {nil, ""},
		"paragraphs":                    {[][]Glyph{column(0, 0, "a b", "c", "d"), column(0, 48, "e")}, "a b\nc\nd\n\ne"},
		"columns":                       {[][]Glyph{column(0, 0, left...), column(200, 0, right...)}, prose},
		"columns, the right one first":  {[][]Glyph{column(200, 0, right...), column(0, 0, left...)}, prose},
		"columns drawn across":          {[][]Glyph{across(left, right, 0)}, prose},
		"the same, on other baselines":  {[][]Glyph{across(left, right, 6)}, prose},
		"a title drawn last":            {[][]Glyph{column(0, 12, "b", "c"), at(0, 0, "a")}, "a\nb\nc"},
		"a footer drawn first":          {[][]Glyph{at(0, 700, "end"), column(0, 0, "a", "b", "c")}, "a\nb\nc\n\nend"},
		"a header drawn before a table": {[][]Glyph{at(0, 12, "b"), at(0, 0, "a"), at(0, 24, "c")}, "a\nb\nc"},
		"a table of sentences": {
			[][]Glyph{across(questions, answers, 0)},
			questions[0] + "\t" + answers[0] + "\n" + questions[1] + "\t" + answers[1] + "\n" + questions[2] + "\t" + answers[2] + "\n" + questions[3] + "\t" + answers[3],
		},
		"a table drawn by column":        {[][]Glyph{column(0, 0, "Item", "Tea", "Jam"), column(80, 0, "Cost", "3", "12")}, "Item\tCost\nTea\t3\nJam\t12"},
		"cells that wrap":                {[][]Glyph{column(0, 0, "green", "tea"), column(80, 0, "loose", "leaf")}, "green\ntea\nloose\nleaf"},
		"a cell that wraps, between two": {[][]Glyph{at(0, 6, "Tea"), column(80, 0, "loose", "leaf"), at(160, 6, "3")}, "Tea\nloose\nleaf\n3"},
		"code":                           {[][]Glyph{changed(column(0, 0, "if x:", "    y()", "z()"), func(g *Glyph) { g.Size = 9 })}, "if x:\n    y()\nz()"},
		"a shadow":                       {[][]Glyph{column(0, 0, "all", "well"), column(0.5, -0.5, "all", "well")}, "all\nwell"},
		"each letter struck twice":       {[][]Glyph{at(0, 0, "o"), at(0.3, 0, "o"), at(5, 0, "o"), at(5.3, 0, "oh")}, "ooh"},
		"accents":                        {[][]Glyph{at(0, 0, "f¨"), at(5, 0, "ur c"), at(20, 0, "¸a")}, "für ça"},
		"an exponent":                    {[][]Glyph{at(0, 0, "10"), changed(at(10, -4, "−12"), small), at(30, 0, "5")}, "10⁻¹² 5"},
		"letter spacing":                 {[][]Glyph{changed(at(0, 0, "WIDE"), func(g *Glyph) { g.X *= 1.4 }), space(28), at(33, 0, "set")}, "WIDE set"},
		"single digits":                  {[][]Glyph{at(0, 0, "x"), space(5), at(10, 0, "1 0 0 1")}, "x 1 0 0 1"},
		"upside down": {
			[][]Glyph{changed(column(0, 0, "one two", "three"), func(g *Glyph) { g.X, g.Y, g.DX = -g.X, -g.Y, -1 })}, "one two\nthree",
		},
		"a stamp up the margin":  {[][]Glyph{changed(at(0, 0, "copy"), func(g *Glyph) { g.X, g.Y, g.DX, g.DY = -30, g.X, 0, 1 }), at(0, 0, "the text")}, "the text\n\ncopy"},
		"upright glyphs stacked": {[][]Glyph{changed(slices.Concat(column(20, 0, "春", "の", "海"), column(0, 0, "夏", "の", "山")), func(g *Glyph) { g.Y /= 1.2 })}, "春の海\n夏の山"},
		"a stack between lines":  {[][]Glyph{at(0, 0, "Spring"), changed(column(0, 60, "春", "の", "海"), func(g *Glyph) { g.Y /= 1.2 }), at(0, 12, "at sea")}, "Spring\nat sea\n\n春の海"},
		"Hebrew":                 {[][]Glyph{at(0, 0, visual("שלום עולם."))}, "שלום עולם."},
		"Hebrew drawn leftwards": {[][]Glyph{reversed(at(0, 0, visual("שלום עולם.")))}, "שלום עולם."},
		"Latin and numbers in Hebrew": {
			[][]Glyph{at(0, 0, visual("שקלים")+" 1,200.50 "+visual("עולה")+" Acme Box 2 "+visual("המכשיר"))}, "המכשיר Acme Box 2 עולה 1,200.50 שקלים",
		},
		"Hebrew in English":  {[][]Glyph{at(0, 0, "we say "+visual("בוקר טוב")+" at dawn")}, "we say בוקר טוב at dawn"},
		"brackets as shapes": {[][]Glyph{at(0, 0, "("+visual("עולם")+") "+visual("שלום"))}, "שלום (עולם)"},
		"brackets as typed":  {[][]Glyph{at(0, 0, visual("שלום (עולם)"))}, "שלום (עולם)"},
		"a vowel mark":       {[][]Glyph{at(0, 0, "بت"), changed(at(11, 0, "\u064E"), func(g *Glyph) { g.Width = 0 }), at(10, 0, "ك")}, "ك\u064Eتب"},
	} {
		if got := read(slices.Concat(c.glyphs...)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFieldsJoinTheirLabels(t *testing.T) {
	got := read(
		slices.Concat(column(0, 0, "Town:", "Notes:"), at(0, 38, "Signed"), column(42, 12, "first", "second"), at(27, 3, "Oban")),
		Box{MinX: 26, MinY: -6, MaxX: 200, MaxY: 8}, Box{MinX: 40, MinY: -28, MaxX: 200, MaxY: -7},
	)
	if want := "Town: Oban\nNotes:\nfirst\nsecond\nSigned"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoGlyphIsLostOrRepeated(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	scripts := []rune{'\u0430', '\u4E00', '\u05D0', '\u0628'}
	var page Page
	for range 500 {
		// Glyphs differ in their text or in their place, so none is a shadow.
		var want []rune
		for cell := range random.IntN(60) {
			x, y := float64(random.IntN(4)*130)+float64(cell)/100, float64(random.IntN(20)*6)+float64(cell)/100
			script, dy := scripts[random.IntN(len(scripts))], float64(random.IntN(12)/11)
			for i := range random.IntN(24) {
				r := script + rune(i%16)
				want = append(want, r)
				page.Add(Glyph{Text: string(r), X: x + 5*float64(i), Y: y, DX: 1 - dy, DY: dy, Width: 0.02, Size: 10})
			}
		}
		got := slices.DeleteFunc([]rune(page.Read(Drawing{Fields: []Box{{MinX: 100, MaxX: 200, MaxY: 50}}}).Text), unicode.IsSpace)
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Fatalf("drew %d glyphs, and read %d", len(want), len(got))
		}
	}
}
