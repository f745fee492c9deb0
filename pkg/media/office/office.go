// Package office turns Word, Excel, PowerPoint and OpenDocument files into
// Markdown.
package office

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io"
	"regexp"

	"github.com/attache/attache/pkg/media"
)

// Prepare extracts the paragraphs of an Office file.
func Prepare(data []byte, _ string) (media.Prepared, error) {
	if bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) {
		return media.Prepared{}, media.Refuse(media.PasswordProtected, "the file is protected by a password")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return media.Prepared{}, media.Refuse(media.Corrupt, "the file is damaged or cut short")
	}
	content := regexp.MustCompile(`^(word/document|xl/sharedStrings|ppt/slides/slide\d+|content)\.xml$`)
	var text []byte
	for _, f := range archive.File {
		if !content.MatchString(f.Name) {
			continue
		}
		r, err := f.Open()
		if err != nil {
			return media.Prepared{}, media.Refuse(media.Corrupt, "the file is damaged or cut short")
		}
		decoder := xml.NewDecoder(io.LimitReader(r, 128<<20))
		for token, err := decoder.RawToken(); err == nil; token, err = decoder.RawToken() {
			switch token := token.(type) {
			case xml.CharData:
				text = append(text, token...)
			case xml.EndElement:
				if name := token.Name.Local; name == "p" || name == "h" || name == "si" {
					text = append(text, '\n')
				}
			}
		}
	}
	return media.Prepared{Text: text}, nil
}
