package table

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"strconv"

	"github.com/attache/attache/pkg/media"
)

// startsAsJSON looks past comments and a code fence.
func startsAsJSON(text []byte) bool {
	for text = bytes.TrimSpace(text); bytes.IndexAny(text[:min(len(text), 1)], "#/`") == 0; text = bytes.TrimSpace(text) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("[")))
	rest, isObject := bytes.CutPrefix(text, []byte("{"))
	return isObject && bytes.IndexAny(bytes.TrimSpace(rest), `"}`) == 0
}

// objects turns JSON objects into rows. A value that is nested stays JSON.
type objects struct {
	*grid
	decoder  *jsontext.Decoder
	columnOf map[string]int
	record   []string
}

func readJSON(text []byte) (*grid, error) {
	o := &objects{grid: &grid{rowWord: "line", room: mostCells, header: []string{}}, decoder: new(jsontext.Decoder), columnOf: map[string]int{}}
	if bytes.TrimSpace(text)[0] == '[' {
		return o.grid, o.readArray(text)
	}
	var unread []int32
	number := 0
	for line := range bytes.Lines(text) {
		if number++; len(bytes.TrimSpace(line)) == 0 || bytes.HasPrefix(line, []byte("```")) {
			continue
		}
		o.start(line)
		if o.readObject() != nil || len(bytes.Trim(line[o.decoder.InputOffset():], ", \t\r\n")) > 0 {
			unread = append(unread, int32(number))
		} else if err := o.addRecord(number); err != nil {
			return nil, err
		}
	}
	if len(unread) > len(o.numbers) {
		return nil, media.Refuse(media.OutOfRange, "it is not a table: most of its lines are not each a JSON object")
	} else if len(unread) > 0 {
		o.note("What is not one whole JSON object is left out: %s.", places(o.rowWord, unread))
	}
	return o.grid, nil
}

func (o *objects) start(text []byte) {
	o.decoder.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func (o *objects) readArray(text []byte) error {
	o.rowWord = "item"
	o.start(text)
	_, _ = o.decoder.ReadToken() // the bracket, which is known to be there
	for number := 1; o.decoder.PeekKind() != ']'; number++ {
		if o.readObject() != nil {
			return media.Refuse(media.OutOfRange, "it is not a table: item %d of its array is not a whole JSON object", number)
		}
		if err := o.addRecord(number); err != nil {
			return err
		}
	}
	if len(bytes.Trim(text[o.decoder.InputOffset():], "] \t\r\n")) > 0 {
		return media.Refuse(media.OutOfRange, "it is not a table: more text follows its JSON array")
	}
	return nil
}

// addRecord gives a key its column even if its values are all null.
func (o *objects) addRecord(number int) error {
	if err := o.widen(len(o.header)); err != nil {
		return err
	}
	return o.add(number, o.record)
}

func (o *objects) readObject() error {
	if open, err := o.decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return errors.New("not an object")
	}
	o.record = o.record[:0]
	for {
		key, err := o.decoder.ReadToken()
		if err != nil || key.Kind() == '}' {
			return err
		}
		column := o.column(key.String())
		value, err := o.decoder.ReadValue()
		if err != nil {
			return err
		}
		if missing := column + 1 - len(o.record); missing > 0 {
			o.record = append(o.record, make([]string, missing)...)
		}
		o.record[column] = cellOf(value)
	}
}

// column puts all keys past the limit in one extra column, so that the file is refused.
func (o *objects) column(key string) int {
	column, known := o.columnOf[key]
	if !known {
		if column = len(o.header); column < mostColumns {
			o.columnOf[key], o.header = column, append(o.header, key)
		}
	}
	return column
}

func cellOf(value jsontext.Value) string {
	switch value.Kind() {
	case 'n':
		return ""
	case '"':
		text, _ := jsontext.AppendUnquote(nil, value) // what is invalid becomes U+FFFD
		return string(text)
	case '0':
		if number, err := strconv.ParseFloat(string(value), 64); err == nil && bytes.ContainsRune(value, '.') {
			return media.Number(number)
		}
	}
	return string(value)
}
