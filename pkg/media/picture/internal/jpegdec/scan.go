package jpegdec

import (
	"errors"
	"image"
	"io"

	"github.com/attache/attache/pkg/media/picture/internal/huffman"
	"github.com/attache/attache/pkg/media/picture/internal/jfif"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// scan is one pass over some components, or a band of their coefficients.
type scan struct {
	components []*component
	band       huffman.Band
	refines    bool
	// mcus is the size of the image in this scan's MCUs. If there is only one
	// component, an MCU is a block.
	mcus  image.Point
	units []huffman.Unit
	// origins says where each unit's first block lies, and how far below it the next row's.
	origins []origin
	// streams says that the scan holds the whole image, so that each row of
	// MCUs can be written and forgotten.
	streams bool
	// zerosAreHoles says that zero bytes decode to blocks of one coefficient
	// over and over, which no picture has. Otherwise they may be flat blocks.
	zerosAreHoles bool
}

type origin struct{ at, rowStep int }

// readScan decodes the scan at the start of data, and returns what follows it.
func (d *decoder) readScan(header, data []byte) (rest []byte, err error) {
	d.scans++
	s, err := d.parseScan(header)
	if err != nil {
		return nil, err
	}
	interval := d.restartInterval
	if interval == 0 {
		interval = s.mcus.X * s.mcus.Y
	}

	rest = d.reader.Load(data)
	for y, done := 0, 0; y < s.mcus.Y; y++ {
		s.beginRow(y)
		for x := 0; x < s.mcus.X; {
			if done > 0 && done%interval == 0 {
				if rest, err = d.restart(s, rest, done/interval-1); err != nil {
					return nil, err
				}
			}
			run := min(s.mcus.X-x, interval-done%interval)
			if err := d.decodeRun(s, y*s.mcus.X+x, run); err != nil {
				return nil, explain(err, rest)
			}
			x, done = x+run, done+run
		}
		s.endRow()
	}
	d.streamed = s.streams
	return rest, d.finishInterval(s)
}

// explain gives data that ends early, at a marker, another error than a file
// that is cut short.
func explain(err error, rest []byte) error {
	if errors.Is(err, io.ErrUnexpectedEOF) && len(rest) >= 2 {
		return errors.New("part of its compressed data is missing")
	}
	return err
}

func (d *decoder) finishInterval(s *scan) error {
	if s.zerosAreHoles && d.reader.PassedZeros() {
		return refuse.ErrBlank
	}
	exact, err := d.reader.Finish()
	d.irregular = d.irregular || !exact
	return err
}

// restart passes the nth restart marker, and loads the data after it.
func (d *decoder) restart(in *scan, data []byte, n int) (rest []byte, err error) {
	if err := d.finishInterval(in); err != nil {
		return nil, err
	}
	s, data, err := jfif.Next(data)
	if err != nil {
		return nil, err
	}
	if s.Marker != jfif.Restart0+jfif.Marker(n%8) {
		return nil, errors.New("a restart marker is missing")
	}
	return d.reader.Load(data), nil
}

// decodeRun decodes n MCUs of one row, from the scan's MCU number first.
func (d *decoder) decodeRun(s *scan, first, n int) error {
	switch r := &d.reader; {
	case !d.progressive:
		return r.Sequential(s.units, n)
	case s.band.First == 0 && s.refines:
		return r.RefineDC(s.units, n, s.band.Shift)
	case s.band.First == 0:
		return r.FirstDC(s.units, n, s.band.Shift)
	case s.refines:
		return r.RefineAC(&s.units[0], s.components[0].nonzero[first:][:n], s.band)
	default:
		return r.FirstAC(&s.units[0], s.components[0].nonzero[first:][:n], s.band)
	}
}

func (s *scan) beginRow(y int) {
	if s.streams {
		y = 0
	}
	for i, o := range s.origins {
		s.units[i].At = o.at + y*o.rowStep
	}
}

func (s *scan) endRow() {
	if !s.streams {
		return
	}
	for _, c := range s.components {
		c.write()
		clear(c.coefs)
	}
}
