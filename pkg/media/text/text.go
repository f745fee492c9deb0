// Package text turns a text file, in the encoding that its user saved, into
// UTF-8.
package text

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/charset"
)

const replacement = string(utf8.RuneError)

// Prepare decodes a text file, as [Decode] does. A file that proves to be
// binary gets the type [media.Binary].
func Prepare(data []byte, encoding string) (media.Prepared, error) {
	text, facts := Decode(data, encoding)
	isText := media.IsText(data)
	if wide := strings.HasPrefix(facts.Encoding, "utf-16") || strings.HasPrefix(facts.Encoding, "utf-32"); wide {
		isText = media.IsText(text) && bytes.Count(text, []byte(replacement)) <= 1+len(data)/100
	}
	if !isText {
		return media.Prepared{Facts: media.Facts{MIME: media.Binary}}, nil
	}
	if len(text) == 0 {
		text = nil
	}
	return media.Prepared{Facts: facts, Text: text}, nil
}

// Decode returns text as UTF-8 without a byte order mark, and the Encoding and
// Warnings of its facts. Valid UTF-8 stays in data's own memory.
//
// The encoding is the label that the text came with, or "". A byte order mark overrides the
// label, and a label that [charset.Lookup] does not know is ignored.
func Decode(data []byte, encoding string) (text []byte, facts media.Facts) {
	enc, known := charset.Lookup(cmp.Or(markedEncoding(data), encoding))
	if !known {
		enc = guessEncoding(data)
	}
	if enc.Name == "utf-8" && utf8.Valid(data) {
		return bytes.TrimPrefix(data, []byte("\uFEFF")), facts
	}
	if facts.Encoding = enc.Name; !known {
		facts.Warnings = append(facts.Warnings, media.Warning{
			Code:    media.WarnEncodingGuessed,
			Message: "The text's encoding was guessed to be " + enc.Name + ". If letters look wrong, save the file as UTF-8.",
		})
	}
	text, _ = enc.NewDecoder().Bytes(data) // never fails
	if bytes.Contains(text, []byte(replacement)) {
		facts.Warnings = append(facts.Warnings, media.Warning{
			Code:    media.WarnTextIncomplete,
			Message: "Some bytes are not valid " + enc.Name + ", and appear as " + replacement + ".",
		})
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF")), facts
}
