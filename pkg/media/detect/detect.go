// Package detect names a file's type from its bytes.
package detect

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/attache/attache/pkg/media"
)

const (
	zipSignature  = "PK\x03\x04"
	oleSignature  = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"
	pngSignature  = "\x89PNG\r\n\x1A\n"
	jpegSignature = "\xFF\xD8\xFF"
)

// Type reads at most six ranges of 256 KiB, but all of an OLE file or a mailbox.
// It fails if r does, and with a *media.Refusal for a file whose type only a
// password can reveal.
//
// Most text is text/plain until [media.Facts.Named] says more. A container
// that holds either sound or pictures is video until its tracks have been read.
func Type(r io.ReaderAt, size int64) (media.Type, error) {
	file := &probe{source: r, size: size}
	switch mime := mimeOf(file); {
	case file.failure != nil:
		return media.Type{}, fmt.Errorf("detect the file's type: %w", file.failure)
	case mime == lockedOffice:
		return media.Type{}, media.Refuse(media.PasswordProtected, "the file is protected by a password; save a copy without one")
	default:
		return media.TypeOf(mime), nil
	}
}

func mimeOf(file *probe) string {
	head := file.bytesAt(0, headBytes)
	switch {
	case hasPrefix(head, zipSignature):
		return zipMIME(file, head)
	case hasPrefix(head, oleSignature):
		return oleMIME(file, head)
	case hasPrefix(bytes.TrimLeft(head, "\uFEFF \t\r\n"), `{\rtf`):
		return media.RTF
	}
	mime := signatureMIME(file, head)
	// Many signatures are a few letters, with which a plain text may begin too. A real
	// file of such a type soon has a zero byte.
	onlyLetters := !hasPrefix(head, pngSignature, jpegSignature) && bytes.IndexByte(head, 0) < 0
	_, wide := media.UnmarkedUTF16(head)
	text := hasWideBOM(head) || wide && mime == media.Binary || (mime == media.Binary || onlyLetters) && media.IsText(head)
	switch {
	case (text || mime == media.Binary) && isPDF(file, head, text):
		mime = media.PDF
	case text && mime != media.SVG:
		mime = textMIME(file, head)
	case !text && mime == media.SVG:
		mime = media.Binary
	}
	return mime
}

// signatureMIME gives the canonical type that the first bytes suggest. Text
// other than SVG, and PDF, are left for the caller to recognise.
func signatureMIME(file *probe, head []byte) string {
	if hasPrefix(head, pdfSignature) {
		return media.Binary
	}
	// The library takes any file that holds a PDF near its start for one.
	found := mimetype.Detect(bytes.ReplaceAll(head[:min(len(head), 4096)], []byte(pdfSignature), []byte("%pdf-")))
	mime, _, _ := strings.Cut(found.String(), ";")
	switch {
	case mime == media.SVG:
		return mime
	case descends(found, media.PlainText):
		return media.Binary
	case descends(found, "video/mp4"):
		return brandMIME(head, canonical(mime))
	case mime == "audio/mpeg" && hasPrefix(head, "ID3"):
		return taggedMIME(file, head)
	case hasPrefix(head, "BM") && len(head) > 26 && binary.LittleEndian.Uint32(head[14:]) == 12:
		return "image/bmp" // with the OS/2 header, which the library does not know
	case hasPrefix(head, "RF64") && len(head) > 12 && hasPrefix(head[8:], "WAVE"):
		return "audio/wav" // in the long form that field recorders write
	case hasPrefix(head, "FORM") && len(head) > 12 && hasPrefix(head[8:], "AIFC"):
		return "audio/aiff"
	case hasPrefix(head, "#!AMR-WB\n"):
		return "audio/amr"
	case mime == media.Binary && len(head) > 3*188 && head[0] == 'G' && head[188] == 'G' && head[2*188] == 'G' && !media.IsText(head):
		return "video/mp2t"
	}
	return canonical(mime)
}

func descends(found *mimetype.MIME, ancestor string) bool {
	return found != nil && (found.Is(ancestor) || descends(found.Parent(), ancestor))
}

func canonical(mime string) string {
	switch mime {
	case "image/apng":
		return "image/png"
	case "image/heic-sequence":
		return "image/heic"
	case "image/heif-sequence":
		return "image/heif"
	case "audio/x-m4a":
		return "audio/mp4"
	case "video/x-m4v", "video/vnd.dvb.file":
		return "video/mp4"
	case "video/3gpp2":
		return "video/3gpp"
	case "video/x-ms-asf":
		return "video/x-ms-wmv"
	}
	return mime
}

// brandMIME refines the type of an ISO media file whose major brand is a
// general one, by the other brands in its first box.
func brandMIME(head []byte, mime string) string {
	if mime != "video/mp4" && mime != "image/heif" {
		return mime
	}
	end := min(len(head), int(binary.BigEndian.Uint32(head)))
	for at := 8; at+4 <= end; at += 4 {
		switch string(head[at : at+4]) {
		case "avif", "avis":
			return "image/avif"
		case "heic", "heix":
			return "image/heic"
		case "crx ":
			return "image/x-canon-cr3"
		case "mif1":
			mime = "image/heif"
		}
	}
	return mime
}

// taggedMIME looks past an ID3 tag, which AAC and FLAC files may have too.
func taggedMIME(file *probe, head []byte) string {
	const headerBytes = 10
	var length int64
	for _, b := range head[6:headerBytes] {
		length = length<<7 | int64(b)
	}
	if found := mimetype.Detect(file.bytesAt(headerBytes+length, 16)); found.Is("audio/aac") || found.Is("audio/flac") {
		return found.String()
	}
	return "audio/mpeg"
}

func hasPrefix(data []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(data, []byte(prefix)) {
			return true
		}
	}
	return false
}
