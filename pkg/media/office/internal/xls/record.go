package xls

import (
	"iter"

	"github.com/attache/attache/pkg/media/office/internal/binfile"
)

// The records that frame the others.
const (
	recordBOF      = 0x0809
	recordEOF      = 0x000A
	recordContinue = 0x003C
)

// record is a record, of which Bytes is the first piece.
type record struct {
	typ int
	binfile.Bytes
	// more holds the Continue records that follow it, with their headers.
	more binfile.Bytes
	// nested is the whole substream, if the record starts one inside another.
	nested binfile.Bytes
}

func takeRecord(stream *binfile.Bytes) record {
	header := stream.Take(4)
	r := record{typ: header.U16(0), Bytes: stream.Take(header.U16(2))}
	length := 0
	for stream.U16(length) == recordContinue {
		length += 4 + stream.U16(length+2)
	}
	r.more = stream.Take(length)
	return r
}

// records yields the records between the BOF with which a substream starts and
// its EOF. A nested substream is yielded as a single BOF record, with the records
// that continue its EOF.
func (b *workbook) records(stream binfile.Bytes) iter.Seq[record] {
	return func(yield func(record) bool) {
		rest := stream
		if takeRecord(&rest).typ != recordBOF {
			b.Damaged("a sheet is not where it is said to be")
		}
		for len(rest) > 0 {
			start := rest
			r := takeRecord(&rest)
			if r.typ == recordBOF {
				for depth := 1; depth > 0 && len(rest) > 0; {
					inner := takeRecord(&rest)
					if r.more = inner.more; inner.typ == recordBOF {
						depth++
					} else if inner.typ == recordEOF {
						depth--
					}
				}
				r.nested = start[:len(start)-len(rest)]
			}
			if r.typ == recordEOF || !b.Spend(len(start)-len(rest)) || !yield(r) {
				return
			}
		}
		// Gnumeric starts a chart's sheet twice, and ends it once.
		if stream.U32(len(stream)-4) != recordEOF {
			b.Damaged("a sheet is cut short")
		}
	}
}

// advance moves on to the next piece, and reports whether there is one.
func (r *record) advance() bool {
	header := r.more.Take(4)
	r.Bytes = r.more.Take(header.U16(2))
	return len(header) > 0
}

// take removes bytes that may run over several pieces.
func (r *record) take(n int) binfile.Bytes {
	taken := r.Take(n)
	for len(taken) < n && r.advance() {
		taken = append(taken, r.Take(n-len(taken))...)
	}
	return taken
}

// rest removes all that is left of the record.
func (r *record) rest() binfile.Bytes { return r.take(len(r.Bytes) + len(r.more)) }

// takeUnits removes characters. Each piece says anew how wide they are.
func (r *record) takeUnits(count int, wide bool) []uint16 {
	units := make([]uint16, 0, min(count, len(r.Bytes)+len(r.more)))
	for {
		size := count - len(units)
		if wide {
			size *= 2
		}
		if units = r.Take(size).AppendUnits(units, wide); len(units) == count || !r.advance() {
			return units
		}
		wide = r.Take(1).U8(0)&1 != 0
	}
}
