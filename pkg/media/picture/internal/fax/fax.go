// Package fax decodes the black-and-white codings of ITU-T T.4 and T.6.
//
// golang.org/x/image/ccitt reads neither fill bits nor two-dimensional Group 3,
// and fax servers write both.
package fax

import (
	"errors"
	"io"
)

// Coding is a way of framing rows.
type Coding int

const (
	// Runs codes each row as run lengths, starting on a whole byte.
	Runs Coding = iota
	// Group3 codes each row as run lengths, after an end-of-line code.
	Group3
	// Group3Mixed adds a bit that says whether a row is coded as in Group4.
	Group3Mixed
	// Group4 codes each row as its differences from the row above.
	Group4
)

var errInvalid = errors.New("its fax coding is invalid")

type reader struct {
	data   []byte
	at     int // in bits
	coding Coding
	width  int
	// A row is the places where it changes colour. It starts white, so the
	// changes at even indexes are to black.
	above, row      []int
	packed, pending []byte
}

// NewReader returns rows of one bit a pixel, each padded to a whole byte. As in
// TIFF, a 1 is what the coding calls black.
func NewReader(data []byte, coding Coding, width int) io.Reader {
	return &reader{data: data, coding: coding, width: width, packed: make([]byte, (width+7)/8)}
}

func (r *reader) Read(p []byte) (int, error) {
	if len(r.pending) == 0 {
		err := r.readRow()
		if r.at > 8*len(r.data) {
			return 0, io.ErrUnexpectedEOF
		} else if err != nil {
			return 0, err
		}
		r.pending = r.pack()
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

func (r *reader) readRow() error {
	r.above, r.row = r.row, r.above[:0]
	switch r.coding {
	case Runs:
		r.at = (r.at + 7) &^ 7
	case Group3:
		r.skipEndOfLine()
	case Group3Mixed:
		if r.skipEndOfLine(); r.bit() == 0 {
			return r.readDifferences()
		}
	case Group4:
		return r.readDifferences()
	}
	for x := 0; x < r.width; {
		var err error
		if x, err = r.readRun(x); err != nil {
			return err
		}
	}
	return nil
}

// skipEndOfLine passes eleven or more zeros and a one, if they are next.
func (r *reader) skipEndOfLine() {
	start, zeros := r.at, 0
	for r.at < 8*len(r.data) && r.bit() == 0 {
		zeros++
	}
	if zeros < 11 {
		r.at = start
	}
}

// readRun reads a run that starts at x, in the row's current colour.
func (r *reader) readRun(x int) (end int, err error) {
	for x <= r.width {
		length, ok := r.code(runTables()[len(r.row)%2])
		if !ok {
			break
		}
		if x += length; length < makeUpStep {
			return x, r.change(x)
		}
	}
	return 0, errInvalid
}

func (r *reader) readDifferences() error {
	for x, i := -1, 0; x < r.width; {
		// Find the first change above that is right of x and to the other colour.
		for i = max(i-3, 0); i < len(r.above) && (r.above[i] <= x || i%2 != len(r.row)%2); {
			i++
		}
		mode, ok := r.code(modeTable())
		var err error
		switch {
		case !ok:
			err = errInvalid
		case mode == modePass:
			x = r.changeAbove(i + 1)
		case mode == modeHorizontal:
			if x, err = r.readRun(max(x, 0)); err == nil {
				x, err = r.readRun(x)
			}
		default:
			x = r.changeAbove(i) + mode - modeVertical
			err = r.change(x)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) changeAbove(i int) int {
	if i < len(r.above) {
		return r.above[i]
	}
	return r.width
}

// change records a change of colour. Two at the same place cancel out.
func (r *reader) change(x int) error {
	last := len(r.row) - 1
	switch {
	case x < 0 || x > r.width || last >= 0 && x < r.row[last]:
		return errInvalid
	case last >= 0 && x == r.row[last]:
		r.row = r.row[:last]
	default:
		r.row = append(r.row, x)
	}
	return nil
}

func (r *reader) pack() []byte {
	clear(r.packed)
	for i := 0; i < len(r.row); i += 2 {
		end := r.width
		if i+1 < len(r.row) {
			end = r.row[i+1]
		}
		for x := r.row[i]; x < end; x++ {
			r.packed[x/8] |= 0x80 >> (x % 8)
		}
	}
	return r.packed
}

// bit gives zeros past the end of the data.
func (r *reader) bit() int {
	at := r.at
	if r.at++; at/8 >= len(r.data) {
		return 0
	}
	return int(r.data[at/8] >> (7 - at%8) & 1)
}

// code reads bits until they are a code in the table.
func (r *reader) code(t *table) (value int, ok bool) {
	for key := 2 | r.bit(); key < len(t); key = key<<1 | r.bit() {
		if t[key] != 0 {
			return int(t[key]) - 1, true
		}
	}
	return 0, false
}
