package jpegdec

import (
	"errors"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/huffman"
)

var errScan = errors.New("a scan header is invalid")

func (d *decoder) parseScan(header []byte) (*scan, error) {
	if len(header) < 6 || len(header) != 4+2*int(header[0]) {
		return nil, errScan
	}
	selectors, tail := header[1:len(header)-3], header[len(header)-3:]
	s := &scan{mcus: d.mcus(), streams: !d.progressive && int(header[0]) == len(d.planes)}
	if d.progressive && !s.readBand(tail, header[0] == 1) {
		return nil, errScan
	}

	built := map[*huffman.Spec]*huffman.Table{}
	for selector := range slices.Chunk(selectors, 2) {
		c, err := d.join(s, selector[0])
		if err != nil {
			return nil, err
		}
		unit, err := d.codesFor(s, selector[1], built)
		if err != nil {
			return nil, err
		}
		s.addUnits(c, unit, header[0] == 1)
		// A steady gradient could fill a narrow band with one value.
		if wide := !d.progressive || !s.refines && s.band.Last-s.band.First >= 4; wide {
			s.zerosAreHoles = s.zerosAreHoles || d.codes[huffman.AC][selector[1]&15].ZerosAreValues()
		}
	}
	return s, nil
}

// readBand reports whether the end of a progressive scan's header is valid. A
// scan holds DC coefficients, or else AC ones of a single component, and it
// refines them by one bit at a time.
func (s *scan) readBand(tail []byte, alone bool) (valid bool) {
	b, lastShift := huffman.Band{First: int(tail[0]), Last: int(tail[1]), Shift: int(tail[2] & 15)}, int(tail[2]>>4)
	s.band, s.refines = b, lastShift != 0
	isDC, isAC := b.First == 0 && b.Last == 0, alone && b.First > 0 && b.First <= b.Last && b.Last < 64
	return (isDC || isAC) && b.Shift <= 13 && (!s.refines || b.Shift == lastShift-1)
}

// join adds a component to a scan. Some encoders give two components the same id.
func (d *decoder) join(s *scan, id byte) (*component, error) {
	for i := range d.planes {
		c := &d.planes[i]
		if c.id != id {
			continue
		}
		if slices.Contains(s.components, c) {
			d.irregular = true
			continue
		}
		// A component's first scan, and only that, brings its DC coefficients.
		if begins := s.band.First == 0 && !s.refines; begins != (c.inverse == nil) {
			return nil, errScan
		}
		if c.inverse == nil {
			if d.quant[c.quant] == nil {
				return nil, errMissing
			}
			held := d.mcus()
			if s.streams {
				held.Y = 1
			}
			c.begin(d.quant[c.quant], held, d.progressive)
		}
		s.components = append(s.components, c)
		return c, nil
	}
	return nil, errScan
}

// codesFor returns a unit with the Huffman tables that the scan needs.
func (d *decoder) codesFor(s *scan, numbers byte, built map[*huffman.Spec]*huffman.Table) (unit huffman.Unit, err error) {
	table := func(class huffman.Class, number byte, use huffman.Use) (*huffman.Table, error) {
		spec, err := d.code(class, number)
		if err == nil && built[spec] == nil {
			built[spec], err = huffman.NewTable(spec, use)
		}
		return built[spec], err
	}
	switch {
	case s.band.First > 0:
		unit.AC, err = table(huffman.AC, numbers&15, huffman.ForProgressiveAC)
	case !s.refines:
		unit.DC, err = table(huffman.DC, numbers>>4, huffman.ForDC)
	}
	if err == nil && !d.progressive {
		unit.AC, err = table(huffman.AC, numbers&15, huffman.ForSequentialAC)
	}
	return unit, err
}

// addUnits adds the blocks that the scan's latest component has in an MCU.
func (s *scan) addUnits(c *component, unit huffman.Unit, alone bool) {
	across, down := c.across, c.down
	if alone {
		across, down, s.mcus = 1, 1, c.blocks
	}
	blockLen := c.inverse.BlockLen()
	unit.Layout, unit.Component, unit.Coefs, unit.Step = c.layout, len(s.components)-1, c.coefs, across*blockLen
	for i := range across * down {
		s.units = append(s.units, unit)
		s.origins = append(s.origins, origin{i/across*c.rowLen + i%across*blockLen, down * c.rowLen})
	}
}
