package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"strings"
)

// noSeparator is for a file of one column.
const noSeparator = '\x1F'

func readDelimited(text []byte) (*grid, error) {
	separator := findSeparator(text)
	g := &grid{rowWord: "line", room: mostCells, decimalComma: separator == ';', lineBreaks: map[int32]int32{}}
	for line, record := range records(text, separator) {
		if isMarkup(line, record) {
			continue
		}
		for _, cell := range record {
			if n := strings.Count(cell, "\n"); n > 0 {
				g.lineBreaks[int32(line)] += int32(n)
			}
		}
		if err := g.add(line, record); err != nil {
			return nil, err
		}
		if len(g.widths) < len(g.numbers) {
			if g.widths = append(g.widths, int32(len(record))); len(g.widths) == sampleRows {
				g.reserve(len(text))
			}
		}
	}
	return g, nil
}

// isMarkup is true of Excel's hint at the separator, and of a fence around pasted text.
func isMarkup(line int, record []string) bool {
	return line == 1 && strings.HasPrefix(record[0], "sep=") || len(record) == 1 && strings.HasPrefix(record[0], "```")
}

// findSeparator chooses the one that gives the most lines the same number of
// fields. A comma loses a tie, since numbers and names have commas too.
func findSeparator(text []byte) rune {
	const sampleBytes, sampleRows = 1 << 20, 200
	text = text[:min(len(text), sampleBytes)]
	if isListOfNumbers(text) {
		return noSeparator
	}
	best, most := noSeparator, 0
	for _, separator := range "\t;|," {
		widths, rows, agreeing := map[int]int{}, 0, 0
		for _, record := range records(text, separator) {
			if widths[len(record)]++; len(record) > 1 {
				agreeing = max(agreeing, widths[len(record)])
			}
			if rows++; rows == sampleRows {
				break
			}
		}
		if agreeing > most && 4*agreeing >= rows {
			best, most = separator, agreeing
		}
	}
	return best
}

// isListOfNumbers is true of a single heading over numbers such as 12,5.
func isListOfNumbers(text []byte) bool {
	name, rest, _ := bytes.Cut(text, []byte("\n"))
	for line := range bytes.Lines(rest) {
		if cell := strings.Trim(clean(string(line)), `"`); cell != "" && kindOf(cell) != Real {
			return false
		}
	}
	return !bytes.ContainsAny(name, "\t;|,")
}

// records yields each record with the line that it starts on. A record whose
// quotes make no sense is one line, so that it swallows no others.
func records(text []byte, separator rune) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		buffer := bufio.NewReader(nil)
		open := func(text []byte) *csv.Reader {
			buffer.Reset(bytes.NewReader(text))
			r := csv.NewReader(buffer)
			r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
			return r
		}
		r, linesBefore, width := open(text), 0, 0
		for {
			offset := r.InputOffset()
			record, err := r.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			if err == nil {
				line, _ := r.FieldPos(0)
				if width = len(record); !yield(linesBefore+line, record) {
					return
				}
				continue
			}
			rest := bytes.TrimLeft(text[offset:], "\r\n")
			linesBefore += bytes.Count(text[:len(text)-len(rest)], []byte("\n")) + 1
			var line []byte
			line, text, _ = bytes.Cut(rest, []byte("\n"))
			if record = strings.Split(string(line), string(separator)); len(record) != width {
				lazy := open(line)
				lazy.LazyQuotes = true
				if fields, err := lazy.Read(); err == nil {
					record = fields
				}
			}
			if r = open(text); !yield(linesBefore, record) {
				return
			}
		}
	}
}
