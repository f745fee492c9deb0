package jpegdec

import (
	"bytes"
	"errors"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/jfif"
)

// Open reads a file up to its first scan.
func Open(data []byte) (*Image, error) {
	if !bytes.HasPrefix(data, jfif.Append(nil, jfif.Start)) {
		return nil, errors.New("it does not start as a JPEG")
	}
	img := &Image{data: data}
	var notes annotations
	for {
		s, rest, err := jfif.Next(data)
		switch {
		case err != nil:
			return nil, err
		case s.Marker.IsFrame() && img.components == nil:
			if img.frame, err = parseFrame(s); err != nil {
				return nil, err
			}
		case s.Marker == jfif.Scan && img.components == nil:
			return nil, errFrame
		case s.Marker == jfif.Scan:
			img.EXIF, img.ICC = notes.exif, notes.profile()
			img.YCbCr, img.ambiguous = notes.transformed(img.components)
			return img, nil
		default:
			notes.add(s)
		}
		data = rest
	}
}

// annotations is what the application segments say.
type annotations struct {
	hasJFIF     bool
	exif, adobe []byte
	// iccParts each start with their number and the number of parts.
	iccParts [][]byte
}

// Adobe's segment ends in a byte that is zero if the colours are stored as they are.
const adobeSize = 12

func isAdobe(s jfif.Segment) bool {
	return s.Marker == jfif.Adobe && len(s.Body) >= adobeSize && bytes.HasPrefix(s.Body, []byte(jfif.AdobePrefix))
}

func (a *annotations) add(s jfif.Segment) {
	switch part, isICC := bytes.CutPrefix(s.Body, []byte(jfif.ICCPrefix)); {
	case s.Marker == jfif.ICC && isICC && len(part) > 2:
		a.iccParts = append(a.iccParts, part)
	case s.Marker == jfif.JFIF && bytes.HasPrefix(s.Body, []byte(jfif.JFIFPrefix)):
		a.hasJFIF = true
	case s.Marker == jfif.EXIF && a.exif == nil && bytes.HasPrefix(s.Body, []byte(jfif.EXIFPrefix)):
		a.exif = s.Body
	case isAdobe(s):
		a.adobe = s.Body
	}
}

// profile joins the parts of the ICC profile, which may come in any order.
func (a *annotations) profile() (icc []byte) {
	slices.SortStableFunc(a.iccParts, func(p, q []byte) int { return int(p[0]) - int(q[0]) })
	for _, part := range a.iccParts {
		icc = append(icc, part[2:]...)
	}
	return icc
}

// transformed decides whether the components are luma and chroma, from the
// same hints as libjpeg and in its order. It also tells if the hints disagree.
func (a *annotations) transformed(components []sampling) (yCbCr, ambiguous bool) {
	adobeSaysYCbCr := a.adobe != nil && a.adobe[adobeSize-1] != 0
	if len(components) != 3 {
		return len(components) == 4 && adobeSaysYCbCr, false
	}
	namesRGB := slices.EqualFunc(components, []byte("RGB"), func(c sampling, name byte) bool { return c.id == name })
	saysRGB := namesRGB || a.adobe != nil && !adobeSaysYCbCr
	yCbCr = a.hasJFIF || adobeSaysYCbCr || !saysRGB
	return yCbCr, yCbCr && saysRGB
}
