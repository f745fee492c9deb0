package huffman

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

// randomSpec has codes of many lengths, and symbols that keep random bits valid
// for a good while.
func randomSpec(r *rand.Rand, use Use) *Spec {
	spec, free := new(Spec), 2
	for length := range spec.Counts {
		count := r.IntN(min(free, 12))
		spec.Counts[length], free = byte(count), 2*(free-count)
		for range count {
			symbol := []byte{0, 0x01, 0x01, 0x02, 0x11, 0x21, byte(r.IntN(16)), byte(r.IntN(256))}[r.IntN(8)]
			if use == ForDC {
				symbol &= 15
			}
			spec.Symbols = append(spec.Symbols, symbol)
		}
	}
	return spec
}

func mustTable(t *testing.T, spec *Spec, use Use) *Table {
	t.Helper()
	table, err := NewTable(spec, use)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestEveryCodeDecodesToItsValue(t *testing.T) {
	r := picturetest.Random()
	for range 200 {
		spec := randomSpec(r, ForProgressiveAC)
		table := mustTable(t, spec, ForProgressiveAC)
		for symbol, code := range spec.Codes() {
			after, size := r.Uint64(), int(symbol&15)
			if size == 0 {
				continue
			}
			want := int(after >> (64 - size))
			if want < 1<<(size-1) {
				want -= 1<<size - 1
			}
			w := uint64(code.Bits)<<(64-code.Length) | after>>code.Length
			if s := table.lookUp(w); int(s.bits) != code.Length+size || s.advance != symbol>>4+1 || int(s.value(w)) != want {
				t.Fatalf("symbol %#x with code %+v: got %+v and %d, want %d", symbol, code, *s, s.value(w), want)
			}
		}
	}
}

func TestImpossibleTablesAreRefused(t *testing.T) {
	for name, spec := range map[string]*Spec{
		"three codes of one bit": {Counts: [16]byte{3}, Symbols: []byte{0, 1, 2}},
		"a code of all ones":     {Counts: [16]byte{2}, Symbols: []byte{0, 1}},
		"a value of 16 bits":     {Counts: [16]byte{1}, Symbols: []byte{16}},
	} {
		if _, err := NewTable(spec, ForDC); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

// outcome is all that a kernel reads and writes.
type outcome struct {
	reader  Reader
	unit    []Unit
	nonzero []uint64
}

func (o outcome) clone() *outcome {
	o.unit, o.nonzero = slices.Clone(o.unit), slices.Clone(o.nonzero)
	o.unit[0].Coefs = slices.Clone(o.unit[0].Coefs)
	return &o
}

func randomOutcome(r *rand.Rand, dc, ac *Table) outcome {
	const blockLen = 16
	blocks := 1 + r.IntN(3)
	layout := NewLayout(blockLen, func(k int) (int, bool) { return 1 + k%15, k <= 15 })
	o := outcome{unit: []Unit{{DC: dc, AC: ac, Layout: layout, Component: r.IntN(4), Coefs: make([]int16, blocks*blockLen+1), Step: blockLen}}}
	for i := range o.unit[0].Coefs {
		o.unit[0].Coefs[i] = int16(r.IntN(99) - 49)
	}
	for range blocks {
		o.nonzero = append(o.nonzero, []uint64{0, r.Uint64() & r.Uint64(), ^uint64(1 << r.IntN(64))}[r.IntN(3)])
	}
	o.reader.Load(picturetest.Noise(r, r.IntN(300)))
	return o
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	picturetest.NeedKernels(t)
	type kernel = func(*Reader, *Unit, []uint64, Band) bool
	whole := func(decode func(*Reader, []Unit, int) bool) func(*outcome, Band) bool {
		return func(o *outcome, _ Band) bool { return decode(&o.reader, o.unit, len(o.nonzero)) }
	}
	banded := func(decode kernel) func(*outcome, Band) bool {
		return func(o *outcome, band Band) bool { return decode(&o.reader, &o.unit[0], o.nonzero, band) }
	}
	for name, c := range map[string]struct {
		use          Use
		kernel, twin func(*outcome, Band) bool
	}{
		"sequential": {ForSequentialAC, whole(sequential), whole(sequentialGo)},
		"first AC":   {ForProgressiveAC, banded(firstAC), banded(firstACGo)},
		"refine AC":  {ForProgressiveAC, banded(refineAC), banded(refineACGo)},
	} {
		t.Run(name, func(t *testing.T) {
			r, verdicts := picturetest.Random(), map[bool]int{}
			for range 300 {
				dc, ac := mustTable(t, randomSpec(r, ForDC), ForDC), mustTable(t, randomSpec(r, c.use), c.use)
				for range 60 {
					start, band := randomOutcome(r, dc, ac), Band{First: 1 + r.IntN(6), Last: 63 - r.IntN(2)*r.IntN(57), Shift: r.IntN(3)}
					got, want := start.clone(), start.clone()
					valid, twinValid := c.kernel(got, band), c.twin(want, band)
					if valid != twinValid || valid && !reflect.DeepEqual(got, want) {
						t.Fatalf("%+v: valid %v at bit %d, but the twin says %v at bit %d", band, valid, got.reader.pos, twinValid, want.reader.pos)
					}
					verdicts[valid]++
				}
			}
			if min(verdicts[true], verdicts[false]) < 1000 {
				t.Errorf("the inputs are one-sided: %v", verdicts)
			}
		})
	}
}
