package rtf

import (
	"github.com/attache/attache/pkg/media/internal/figure"
)

// picture reads the rest of a \pict group. Its file stays in the document until
// it is asked for.
func (r *reader) picture(outer *state) (p figure.Picture) {
	var (
		content        = r.scanner
		s              = *outer
		isDIB          bool
		scaleX, scaleY = 100.0, 100.0
		cropX, cropY   float64
	)
	// Its properties show nothing of their own.
	s.shape, s.story = &shape{}, &story{w: r.w, isPlain: true}
	for t := range r.rest() {
		switch n := float64(t.parameter()); {
		case t.is("picprop"):
			r.group(&s)
		case t.is("picwgoal"):
			p.Size.Width = n
		case t.is("pichgoal"):
			p.Size.Height = n
		case t.is("picscalex"):
			scaleX = n
		case t.is("picscaley"):
			scaleY = n
		case t.is("piccropl"), t.is("piccropr"):
			cropX += n
		case t.is("piccropt"), t.is("piccropb"):
			cropY += n
		case t.is("dibitmap"):
			isDIB = true
		}
	}
	p.Description, p.Cropped = s.shape.description, cropX > p.Size.Width/10 || cropY > p.Size.Height/10
	p.Size = figure.Size{Width: (p.Size.Width - cropX) * scaleX / 100 * figure.Twip, Height: (p.Size.Height - cropY) * scaleY / 100 * figure.Twip}
	content.data = r.data[:r.at]
	p.Read = func() ([]byte, error) {
		if isDIB {
			return figure.BMP(pictureFile(content)), nil
		}
		return pictureFile(content), nil
	}
	return p
}

func pictureFile(s scanner) []byte {
	file, high := make([]byte, 0, (len(s.data)-s.at)/2), -1
	for t := range s.rest() {
		switch t.kind {
		case opening:
			s.skip()
		case binary:
			return t.bytes
		case text:
			for _, b := range t.bytes {
				switch digit := hexDigit(b); {
				case digit < 0:
				case high < 0:
					high = digit
				default:
					file, high = append(file, byte(high<<4|digit)), -1
				}
			}
		}
	}
	return file
}
