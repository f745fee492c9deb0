package picture

import "github.com/attache/attache/pkg/media/picture/internal/pixel"

// The grounds that transparency is replaced with. Black is still visible on
// the dark ground, for a picture that has both black and white in it.
const (
	white = 0xff
	dark  = 0x40
)

const (
	// A pixel with less alpha than this is empty space.
	leastAlpha = 16
	// A pixel that is closer to the ground than this cannot be told from it.
	leastContrast = 40

	// Once there are enough strokes to judge by, only a sample of rows is surveyed.
	sampledRows   = 128
	enoughStrokes = 256
)

// survey finds out whether white would hide a picture, as it would white
// lettering. It looks at strokes, which are runs of visible pixels in a row. A
// stroke is lost on a ground if none of its pixels stands out from it, so the
// white of a window or a card does not count, since its content stands out.
type survey struct {
	height, y                        int
	strokes, lostOnWhite, lostOnDark int
	// alpha is summed over the pixels of the sampled rows.
	pixels, alpha int
}

// add takes the next row of RGBA.
func (s *survey) add(row []byte, opaque bool) {
	sampled := s.y%(s.height/sampledRows+1) == 0
	s.y++
	if sampled {
		s.pixels += len(row) / 4
		s.alpha += sumAlpha(row, opaque)
	}
	if opaque || !sampled && s.strokes >= enoughStrokes {
		return
	}
	for len(row) > 0 {
		if row[3] < leastAlpha {
			row = row[4:]
		} else {
			row = s.addStroke(row)
		}
	}
}

func sumAlpha(row []byte, opaque bool) (sum int) {
	if opaque {
		return len(row) / 4 * 0xff
	}
	for i := 3; i < len(row); i += 4 {
		sum += int(row[i])
	}
	return sum
}

// addStroke counts the stroke at the start of row, and returns what follows it.
func (s *survey) addStroke(row []byte) (rest []byte) {
	var showsOnWhite, showsOnDark bool
	for last := [4]byte{}; len(row) >= 4 && row[3] >= leastAlpha; row = row[4:] {
		if [4]byte(row) != last {
			last = [4]byte(row)
			showsOnWhite = showsOnWhite || standsOut(row, white)
			showsOnDark = showsOnDark || standsOut(row, dark)
		}
	}
	s.strokes++
	switch {
	case showsOnDark && !showsOnWhite:
		s.lostOnWhite++
	case showsOnWhite && !showsOnDark:
		s.lostOnDark++
	}
	return row
}

func standsOut(rgba []byte, ground byte) bool {
	for _, sample := range rgba[:3] {
		if d := int(pixel.Over(sample, rgba[3], ground)) - int(ground); max(d, -d) >= leastContrast {
			return true
		}
	}
	return false
}

// needsDarkGround is true if a quarter of the strokes are lost on white, and
// fewer on the dark ground. Rounded corners alone are too little to matter.
func (s *survey) needsDarkGround() bool {
	mostlyOpaque := 20*s.alpha > 19*0xff*s.pixels
	return !mostlyOpaque && 4*s.lostOnWhite >= s.strokes && s.lostOnWhite > s.lostOnDark
}
