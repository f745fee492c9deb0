// Package text turns a text file, in the encoding that its user saved, into
// UTF-8.
package text

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/attache/attache/pkg/media"
)

// Prepare decodes a text file. Valid UTF-8 loses its byte order mark and is
// otherwise returned as it is, in data's own memory. A file that proves to be
// binary becomes one of [media.KindOther].
func Prepare(data []byte) (media.Prepared, error) {
	prepared := media.Prepared{Text: data}
	if !utf8.Valid(data) {
		prepared = decode(data)
	}
	if prepared.Text == nil || !media.IsText(prepared.Text) {
		return media.Prepared{Facts: media.Other(media.Type{MIME: media.Binary})}, nil
	}
	prepared.Text = bytes.TrimPrefix(prepared.Text, []byte("\uFEFF"))
	return prepared, nil
}

func decode(data []byte) media.Prepared {
	guesses, _ := chardet.NewTextDetector().DetectAll(data[:min(len(data), 8192)])
	slices.SortFunc(guesses, func(a, b chardet.Result) int {
		return cmp.Or(b.Confidence-a.Confidence, cmp.Compare(a.Charset, b.Charset))
	})
	for _, guess := range guesses {
		if name, enc := lookUp(guess.Charset); enc != nil {
			text, _ := enc.NewDecoder().Bytes(data)
			return media.Prepared{Text: text, Facts: media.Facts{Encoding: name}}
		}
	}
	return media.Prepared{}
}

func lookUp(charset string) (string, encoding.Encoding) {
	switch charset {
	case "UTF-32LE":
		return "utf-32le", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	}
	enc, _ := htmlindex.Get(strings.Replace(charset, "GB-", "GB", 1))
	name, _ := htmlindex.Name(enc)
	return name, enc
}
