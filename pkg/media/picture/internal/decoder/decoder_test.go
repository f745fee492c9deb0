package decoder

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// fixture is a stream that testdata/make.sh made.
type fixture struct {
	Stream
	name, sum string
}

func fixtures(t *testing.T) (all []fixture) {
	t.Helper()
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for line := range strings.Lines(string(read("sums.txt"))) {
		name, sum, _ := strings.Cut(strings.TrimSpace(line), " ")
		codec := map[string]Codec{".hevc": HEVC, ".obu": AV1, ".webp": VP8}[filepath.Ext(name)]
		all = append(all, fixture{Stream{Codec: codec, Data: read(name), Size: image.Pt(200, 136)}, name, sum})
	}
	return all
}

func sumOf(p Picture) string {
	hash, size := sha256.New(), p.Size
	for i, plane := range p.Planes {
		for y := 0; plane != nil && y < size.Y; y++ {
			hash.Write(plane[y*p.Strides[i]:][:size.X*p.sampleBytes()])
		}
		size = p.Chroma.Samples(p.Size)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// One machine takes every stream, so nothing may carry over from one to the next.
func TestEverySampleIsThatOfANativeDecoder(t *testing.T) {
	var m Machine
	defer m.Close()
	for _, f := range fixtures(t) {
		if p, err := m.Decode(f.Stream); err != nil || sumOf(p) != f.sum {
			t.Errorf("%s: the samples differ, with error %v", f.name, err)
		}
		f.Unfiltered = true
		if p, err := m.Decode(f.Stream); err != nil || strings.HasPrefix(f.name, "coarse") && sumOf(p) == f.sum {
			t.Errorf("%s: the filters were not left out, with error %v", f.name, err)
		}
	}
}

func TestAStreamThatIsCutShortIsRefused(t *testing.T) {
	var m Machine
	defer m.Close()
	for _, f := range fixtures(t) {
		whole := f.Data
		for tenths := range 10 {
			f.Data, f.Unfiltered = whole[:len(whole)*tenths/10], tenths%2 == 0
			if _, err := m.Decode(f.Stream); !errors.Is(err, errInvalid) {
				t.Errorf("%s: its first %d bytes give %v", f.name, len(f.Data), err)
			}
		}
	}
}

// Neither codec has a checksum, but a decoder that misreads a stream seldom ends
// where the stream does. VP8 does not mark its end.
func TestDamageInsideHEVCAndAV1IsNearlyAlwaysRefused(t *testing.T) {
	var m Machine
	defer m.Close()
	tried, missed := 0, 0
	for _, f := range slices.DeleteFunc(fixtures(t), func(f fixture) bool { return f.Codec == VP8 }) {
		whole := f.Data
		for tenths := 3; tenths < 9; tenths++ {
			f.Data = slices.Clone(whole)
			copy(f.Data[len(whole)*tenths/10:], "overwritten")
			if _, err := m.Decode(f.Stream); err == nil {
				missed++
			}
			tried++
		}
	}
	if t.Logf("%d of %d were decoded", missed, tried); missed > tried/20 {
		t.Fail()
	}
}

func TestHEVCAndVP8MustBeOfTheSizeThatTheirFileGives(t *testing.T) {
	var m Machine
	defer m.Close()
	for _, f := range slices.DeleteFunc(fixtures(t), func(f fixture) bool { return f.Codec == AV1 }) {
		for size, sound := range map[image.Point]bool{{199, 135}: true, {201, 136}: false, {200, 8}: false} {
			f.Size = size
			if p, err := m.Decode(f.Stream); (err == nil) != sound || sound && p.Size != size {
				t.Errorf("%s as %v: got %v, %v", f.name, size, p.Size, err)
			}
		}
	}
}

// meanColours gives the mean red, green and blue of each of 2 by 2 parts.
func meanColours(p Picture) (means [2][2][3]float64) {
	row, _ := p.RGBA()
	for y := range p.Size.Y {
		for i, level := range row(y) {
			if x, channel := i/4, i%4; channel < 3 {
				means[2*y/p.Size.Y][2*x/p.Size.X][channel] += 4 * float64(level) / area(p.Size)
			}
		}
	}
	return means
}

func TestAV1IsScaledToTheSizeThatItsFileGives(t *testing.T) {
	var m Machine
	defer m.Close()
	for _, f := range slices.DeleteFunc(fixtures(t), func(f fixture) bool { return f.Codec != AV1 }) {
		coded, err := m.Decode(f.Stream)
		if err != nil {
			t.Fatal(err)
		}
		want := meanColours(coded)
		for _, f.Size = range []image.Point{{400, 272}, {100, 68}, {202, 500}} {
			p, err := m.Decode(f.Stream)
			if err != nil || p.Size != f.Size {
				t.Fatalf("%s as %v: got %v, %v", f.name, f.Size, p.Size, err)
			}
			got := meanColours(p)
			for i := range 12 {
				if math.Abs(got[i/6][i/3%2][i%3]-want[i/6][i/3%2][i%3]) > 3 {
					t.Fatalf("%s as %v: its quarters are %.0f, not %.0f", f.name, f.Size, got, want)
				}
			}
		}
	}
}

func TestAV1PastALimitIsRefusedWithTheCause(t *testing.T) {
	var m Machine
	defer m.Close()
	for _, c := range []struct {
		name  string
		size  image.Point
		cause string
	}{
		{"huge.obu", image.Pt(8400, 8192), "not tiled is 67 million"},
		{"huge.obu", image.Pt(200, 136), "much larger than its declared size"},
		{"fine.obu", image.Pt(8, 1000), "much larger than its declared size"},
		{"fine.obu", image.Pt(1<<20, 8), "differs from the size in its header"},
	} {
		data, err := os.ReadFile(filepath.Join("testdata", c.name))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := m.Decode(Stream{Codec: AV1, Data: data, Size: c.size}); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s as %v: got %v", c.name, c.size, err)
		}
	}
}
