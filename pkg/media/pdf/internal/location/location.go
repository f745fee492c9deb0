// Package location removes from a PDF the data that says where its photos were taken.
package location

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

const (
	// maxUnpacked bounds what is unpacked of a file's photos and metadata, and
	// again of its embedded files.
	maxUnpacked = 256 << 20
	// maxNesting is how many archives and PDFs may lie around a file that is searched.
	maxNesting = 3
)

// Remove returns a copy of a file that is not encrypted, without any location,
// or nil if it has none. Photos keep their pixels. Metadata that tells a
// location is dropped, and an embedded file that may tell one is left empty.
// Photos and metadata that are packed in an unknown way cannot be searched, and
// are dropped too.
//
// Photos that stand inline are looked for only in the given streams of content.
// The only error is object.ErrTooLarge.
func Remove(f *object.File, contents []object.Value) ([]byte, error) {
	s := search{photos: maxUnpacked, embedded: maxUnpacked}
	revision, found := s.revise(f, contents, 0)
	switch {
	case s.photos < 0:
		return nil, object.ErrTooLarge
	case !found:
		return nil, nil
	}
	return f.Revised(revision), nil
}

// search holds how many bytes may still be unpacked.
type search struct{ photos, embedded int }

// unpack decodes a stream at the cost of a budget, which is negative once it is spent.
func unpack(stream object.Value, budget *int) ([]byte, error) {
	data, err := stream.Decode(max(*budget, 0))
	if *budget -= len(data); errors.Is(err, object.ErrTooLarge) {
		*budget = -1
	}
	return data, err
}

// revise may find a location and change nothing, if only an old revision has it.
func (s *search) revise(f *object.File, contents []object.Value, depth int) (revision object.Revision, found bool) {
	revision = object.Revision{}
	replace := func(stream object.Value, body []byte) {
		if found = true; stream.IsLatest() {
			revision[stream.Number] = body
		}
	}
	embedded, metadata := named(f)
	for _, stream := range f.Streams() {
		switch kind := stream.Key("Type").Name(); {
		case kind == "EmbeddedFile" || embedded[stream.Number]:
			if data, err := unpack(stream, &s.embedded); err != nil || s.mayTell(data, depth+1) {
				replace(stream, object.Stream("/Type /EmbeddedFile", nil))
			}
		case kind == "Metadata" || metadata[stream.Number]:
			if data, err := unpack(stream, &s.photos); isTold(data) || errors.Is(err, object.ErrFilter) {
				replace(stream, []byte("null"))
			}
		case stream.Codec() != "":
			if data, err := unpack(stream, &s.photos); isTold(data) || errors.Is(err, object.ErrFilter) {
				replace(stream, stream.WithData(bare(data, stream.Codec())))
			}
		}
	}
	for _, stream := range contents {
		data, _ := unpack(stream, &s.photos)
		if content := s.bareInline(f, data); content != nil {
			replace(stream, stream.WithData(content))
		}
	}
	return revision, found
}

// named returns the numbers of the streams that other objects name as embedded
// files and as metadata. Neither has to say what it is.
func named(f *object.File) (embedded, metadata map[int]bool) {
	embedded, metadata = map[int]bool{}, map[int]bool{}
	for v := range f.Objects() {
		for files := range v.Within("EF") {
			for _, file := range files.Entries() {
				embedded[file.Number] = true
			}
		}
		for stream := range v.Within("Metadata") {
			metadata[stream.Number] = true
		}
	}
	return embedded, metadata
}

// bareInline returns content with its inline photos made bare, or nil if none
// tells a location.
func (s *search) bareInline(f *object.File, content []byte) (revised []byte) {
	copied := 0
	for token, rest := object.Cut(content); len(token) > 0; token, rest = object.Cut(rest) {
		if string(token) != "BI" {
			continue
		}
		start := len(content) - len(rest)
		var image object.Value
		if image, rest = f.CutInlineImage(rest); image.Codec() == "" {
			continue
		}
		if photo, err := unpack(image, &s.photos); isTold(photo) || errors.Is(err, object.ErrFilter) {
			// In hexadecimal, no byte of it can be taken for its end.
			revised = fmt.Appendf(revised, "%s %s/F [/AHx /DCT] ID %X>\nEI",
				content[copied:start], image.Without("F", "Filter", "DP", "DecodeParms", "L", "Length"), bareJPEG(photo))
			copied = len(content) - len(rest)
		}
	}
	if revised == nil {
		return nil
	}
	return append(revised, content[copied:]...)
}

// mayTell reports whether an embedded file tells a location, or is packed in a
// way that could hide one.
func (s *search) mayTell(file []byte, depth int) bool {
	start := file[:min(len(file), 1024)]
	switch {
	case depth > maxNesting, isTold(file):
		return true
	case bytes.HasPrefix(file, []byte("PK")):
		return s.mayTellInZip(file, depth)
	case bytes.Contains(start, []byte("%PDF-")):
		inner := object.Parse(file)
		if inner.IsEncrypted() {
			return true
		}
		_, found := s.revise(inner, inner.Contents(), depth)
		return found
	}
	archives := []string{"\x1F\x8B", "7z\xBC\xAF", "Rar!", "BZh", "\xFD7zXZ", "\x28\xB5\x2F\xFD"}
	return slices.ContainsFunc(archives, func(magic string) bool { return bytes.HasPrefix(file, []byte(magic)) }) ||
		// A mail, a JPEG in base64 or in RTF, and the EXIF that ImageMagick packs into a PNG
		containsAny(file, "Encoding: base64", "/9j/4", `\jpegblip`, "Raw profile type")
}

func (s *search) mayTellInZip(file []byte, depth int) bool {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	return err != nil || slices.ContainsFunc(archive.File, func(member *zip.File) bool {
		r, err := member.Open()
		if err != nil {
			return true
		}
		defer r.Close()
		data, err := io.ReadAll(io.LimitReader(r, int64(s.embedded)+1))
		s.embedded -= len(data)
		return err != nil || s.embedded < 0 || s.mayTell(data, depth+1)
	})
}
