package pdf

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"compress/lzw"
	"compress/zlib"
	"encoding/ascii85"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/giraffesyo/pdf/pdftest"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// place stands wherever a fixture has its coordinates.
const place = "56,24.93N/5,28.29W/Oban."

const xmp = `<x:xmpmeta><rdf:Description exif:GPSLatitude="` + place + `"/></x:xmpmeta>`

// exif has a GPS directory with one tag: 2 is a latitude, and 0 a version.
func exif(order binary.AppendByteOrder, tag uint16) string {
	tiff := []byte("II*\x00")
	if order == binary.BigEndian {
		tiff = []byte("MM\x00*")
	}
	tiff = order.AppendUint32(tiff, 8)
	for _, entry := range [][4]uint32{{0x8825, 4, 1, 26}, {uint32(tag), 5, 3, 44}} {
		tiff = order.AppendUint16(order.AppendUint16(order.AppendUint16(tiff, 1), uint16(entry[0])), uint16(entry[1]))
		tiff = order.AppendUint32(order.AppendUint32(order.AppendUint32(tiff, entry[2]), entry[3]), 0)
	}
	return string(tiff) + place
}

// photo is a black JPEG with one more segment.
func photo(marker byte, segment string) string {
	var b bytes.Buffer
	_ = jpeg.Encode(&b, image.NewGray(image.Rect(0, 0, 8, 8)), nil)
	return string(binary.BigEndian.AppendUint16([]byte{0xFF, 0xD8, 0xFF, marker}, uint16(len(segment)+2))) + segment + b.String()[2:]
}

func locatedPhoto() string { return photo(0xE1, "Exif\x00\x00"+exif(binary.LittleEndian, 2)) }

func packed[W io.WriteCloser](pack func(io.Writer) W, data string) string {
	var b strings.Builder
	w := pack(&b)
	_, _ = io.WriteString(w, data)
	_ = w.Close()
	return b.String()
}

// predicted writes each byte of a row as its difference from the byte two before it.
func predicted(data string, rowBytes int, asPNG bool) string {
	var rows []byte
	for row := range slices.Chunk([]byte(data), rowBytes) {
		for i := len(row) - 1; i >= 2; i-- {
			row[i] -= row[i-2]
		}
		if asPNG {
			rows = append(rows, 1)
		}
		rows = append(rows, row...)
	}
	return string(rows)
}

func zipped(data string) string {
	var b strings.Builder
	archive := zip.NewWriter(&b)
	w, _ := archive.Create("a")
	_, _ = io.WriteString(w, data)
	_ = archive.Close()
	return b.String()
}

const photoEntries = "/Subtype /Image /Width 8 /Height 8 /ColorSpace /DeviceGray /BitsPerComponent 8 "

func withPhoto(entries, data string, more ...string) fixture {
	f := pagesOf(say("Holiday") + "q 200 0 0 200 100 300 cm /Extra Do Q")
	f.extra = append([]string{pdftest.Stream(photoEntries+entries, data)}, more...)
	return f
}

// withEmbedded has a file that both the catalogue and the page lead to.
func withEmbedded(name, data string) fixture {
	f := withPhoto("/Filter /DCTDecode", photo(0xFE, "plain"), pdftest.Flate("", data), "<< /F ("+name+") /EF << /F 5 0 R >> >>")
	f.catalog = "/Names << /EmbeddedFiles << /Names [(a) 6 0 R] >> >>"
	f.page = "/Annots [<< /Subtype /FileAttachment /Rect [9 9 29 29] /FS 6 0 R >>]"
	return f
}

// tellsPlace looks in a file, and in whatever can be unpacked from it.
func tellsPlace(data []byte) bool {
	if r, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		data, _ = io.ReadAll(r)
	}
	if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil && data[0] == 'P' {
		r, _ := archive.File[0].Open()
		data, _ = io.ReadAll(r)
	}
	return bytes.Contains(data, []byte(place)) || bytes.Contains(data, fmt.Appendf(nil, "%X", place)) ||
		slices.ContainsFunc(object.Parse(data).Streams(), func(stream object.Value) bool {
			inner, _ := stream.Decode(1 << 20)
			return tellsPlace(inner)
		})
}

func locatedFiles() map[string][]byte {
	const jpg = "/Filter /DCTDecode"
	plain, located := photo(0xFE, "plain"), locatedPhoto()
	lzwWriter := func(w io.Writer) io.WriteCloser { return lzw.NewWriter(w, lzw.MSB, 8) }
	var runs []byte
	for run := range slices.Chunk([]byte(located), 128) {
		runs = append(append(runs, byte(len(run)-1)), run...)
	}
	inline := pagesOf(say("Holiday") + fmt.Sprintf("q 200 0 0 200 100 300 cm BI /W 8 /H 8 /CS /G /BPC 8 /F [/AHx /DCT] ID %X>\nEI Q", located))
	replaced := withPhoto(jpg, located).bytes()
	_, pointer, _ := bytes.Cut(replaced, []byte("startxref"))
	update := "4 0 obj\n" + pdftest.Stream(photoEntries+jpg, plain) + "\nendobj\n"
	replaced = fmt.Appendf(replaced, "%sxref\n4 1\n%010d 00000 n \ntrailer\n<< /Size 7 /Root 1 0 R /Prev %s >>\nstartxref\n%d\n%%%%EOF\n",
		update, len(replaced), bytes.Fields(pointer)[0], len(replaced)+len(update))
	encrypt := func(spec pdftest.EncryptSpec) []byte {
		return pdftest.BuildEncrypted(1, spec, withPhoto(jpg, located).objects()...)
	}
	return map[string][]byte{
		"EXIF":                          withPhoto(jpg, located).bytes(),
		"big-endian EXIF":               withPhoto(jpg, photo(0xE1, "Exif\x00\x00"+exif(binary.BigEndian, 2))).bytes(),
		"XMP":                           withPhoto(jpg, photo(0xE1, "http://ns.adobe.com/xap/1.0/\x00"+xmp)).bytes(),
		"IPTC":                          withPhoto(jpg, photo(0xED, "Photoshop 3.0\x008BIM\x04\x04\x00\x00\x00\x00\x00\x1D\x1C\x02\x5A\x00\x18"+place)).bytes(),
		"a film after the photo":        withPhoto(jpg, plain+"\x00\x00\x00\x25\xA9xyz\x00\x19\x15\xC7+"+place).bytes(),
		"behind Flate":                  withPhoto("/Filter [/FlateDecode /DCTDecode] /DecodeParms [null << /ColorTransform 0 >>]", packed(zlib.NewWriter, located)).bytes(),
		"behind ASCII85":                withPhoto("/Filter [/ASCII85Decode /DCTDecode]", packed(ascii85.NewEncoder, located)+"~>").bytes(),
		"behind ASCIIHex":               withPhoto("/Filter [/ASCIIHexDecode /DCTDecode]", fmt.Sprintf("% X>", located)).bytes(),
		"behind LZW":                    withPhoto("/Filter [/LZWDecode /DCTDecode] /DecodeParms [<< /EarlyChange 0 >> null]", packed(lzwWriter, located)).bytes(),
		"behind RunLength":              withPhoto("/Filter [/RunLengthDecode /DCTDecode]", string(runs)+"\x80").bytes(),
		"behind a PNG predictor":        withPhoto("/Filter [/FlateDecode /DCTDecode] /DecodeParms [<< /Predictor 15 /Columns 7 /Colors 2 >> null]", packed(zlib.NewWriter, predicted(located, 14, true))).bytes(),
		"behind a TIFF predictor":       withPhoto("/Filter [/FlateDecode /DCTDecode] /DecodeParms [<< /Predictor 2 /Columns 7 /Colors 2 >> null]", packed(zlib.NewWriter, predicted(located, 14, false))).bytes(),
		"metadata behind a predictor":   withPhoto(jpg+" /Metadata 5 0 R", plain, pdftest.Flate("/DecodeParms << /Predictor 11 /Columns 7 /Colors 2 >>", predicted(xmp, 14, true))).bytes(),
		"metadata in an unknown filter": withPhoto(jpg+" /Metadata 5 0 R", plain, pdftest.Stream("/Filter /BrotliDecode", xmp)).bytes(),
		"behind RC4":                    encrypt(pdftest.EncryptSpec{R: 3, OwnerPassword: "owner"}),
		"behind AES":                    encrypt(pdftest.EncryptSpec{R: 4, AES: true, OwnerPassword: "owner"}),
		"with object streams":           pdftest.BuildObjStm(1, []int{1, 2, 6}, withPhoto(jpg, located).objects()...),
		"inline":                        inline.bytes(),
		"in an earlier revision":        replaced,
		"an image's metadata":           withPhoto(jpg+" /Metadata 5 0 R", plain, pdftest.Flate("", xmp)).bytes(),
		"an embedded photo":             withEmbedded("a.jpg", located).bytes(),
		"an embedded film":              withEmbedded("a.mov", "keys com.apple.quicktime.location.ISO6709 "+place).bytes(),
		"an embedded PDF":               withEmbedded("a.pdf", string(withPhoto(jpg+" /Metadata 5 0 R", plain, pdftest.Flate("", xmp)).bytes())).bytes(),
		"an embedded ZIP":               withEmbedded("a.docx", zipped(located)).bytes(),
		"another sort of archive":       withEmbedded("a.tgz", packed(gzip.NewWriter, located)).bytes(),
	}
}

func TestLocationIsNeverSent(t *testing.T) {
	for name, data := range locatedFiles() {
		t.Run(name, func(t *testing.T) {
			original := bytes.Clone(data)
			prepared := mustPrepare(t, data)
			subset, err := Subset(data, asked(1, 1))
			if err != nil || prepared.Sendable == nil || !bytes.Equal(data, original) || !prepared.Facts.Encrypted && !tellsPlace(data) {
				t.Fatalf("got %d bytes to send, and error %v", len(prepared.Sendable), err)
			}
			for form, sent := range map[string][]byte{"the file": prepared.Sendable, "its page": subset} {
				again := mustPrepare(t, sent)
				if tellsPlace(sent) || again.Sendable != nil {
					t.Errorf("%s tells the place", form)
				}
				if again.Facts.Malformed || again.Facts.Encrypted || !bytes.Contains(again.Text, []byte("Holiday")) {
					t.Errorf("%s is %+v, with text %q", form, again.Facts, again.Text)
				}
				if !hasInk(drawPages(t, sent, asked(1, 1))[0], image.Rect(190, 390, 200, 400)) {
					t.Errorf("%s has lost the photo", form)
				}
			}
		})
	}
}

func TestJPEG2000LosesOnlyItsMetadata(t *testing.T) {
	box := func(name, data string) string {
		return string(binary.BigEndian.AppendUint32(nil, uint32(len(data)+8))) + name + data
	}
	head, pixels := box("jP  ", "\r\n\x87\n")+box("jp2h", "header"), box("jp2c", "pixels")
	for _, metadata := range []string{box("uuid", "JpgTiffExif->JP2"+exif(binary.BigEndian, 2)), box("xml ", xmp)} {
		sent := mustPrepare(t, withPhoto("/Filter /JPXDecode", head+metadata+pixels+metadata).bytes()).Sendable
		if !bytes.Contains(sent, []byte("stream\n"+head+pixels+"\nendstream")) || tellsPlace(sent) {
			t.Errorf("sent %q", sent)
		}
	}
}

func TestFileWithNoLocationIsSentAsItIs(t *testing.T) {
	for name, f := range map[string]fixture{
		"a camera that had no position": withPhoto("/Filter /DCTDecode", photo(0xE1, "Exif\x00\x00"+exif(binary.BigEndian, 0))),
		"other metadata":                withPhoto("/Metadata 5 0 R", "", pdftest.Stream("", "<dc:title>GPSLatitude</dc:title>")),
		"a page about EXIF":             pagesOf(say("exif:GPSLatitude")),
		"an embedded invoice":           withEmbedded("a.zip", zipped("<invoice>velocity</invoice>")),
	} {
		if sent := mustPrepare(t, f.bytes()).Sendable; sent != nil {
			t.Errorf("%s is copied", name)
		}
	}
}

func TestPhotoThatUnpacksTooFarIsRefused(t *testing.T) {
	bomb := packed(zlib.NewWriter, strings.Repeat("\x81\x00", 3<<20))
	_, err := Prepare(withPhoto("/Filter [/FlateDecode /RunLengthDecode /DCTDecode]", bomb).bytes())
	wantRefusal(t, err, media.TooLarge, "unpack too far")
}
