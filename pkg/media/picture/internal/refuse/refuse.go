// Package refuse tells the person who attached an image what is wrong with it.
package refuse

import (
	"errors"
	"io"

	"github.com/attache/attache/pkg/media"
)

// ErrBlank is for compressed data with a stretch of zeros in it. A download
// that was given its full size and never finished looks like that.
var ErrBlank = errors.New("a part of it is blank")

// ErrNoDecoder marks a failure to start a decoder, which is no fault of the file.
var ErrNoDecoder = errors.New("the decoder did not start")

// Damaged turns a decoder's error into a refusal. It leaves nil, a refusal and
// ErrNoDecoder as they are.
func Damaged(err error) error {
	switch refusal, isRefusal := errors.AsType[*media.Refusal](err); {
	case err == nil, errors.Is(err, ErrNoDecoder):
		return err
	case isRefusal:
		return refusal
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return media.Refuse(media.Corrupt, "the image is cut short")
	}
	return media.Refuse(media.Corrupt, "the image is damaged (%v)", err)
}

// Rare refuses an image that is sound, but uses a feature of its format that no
// decoder here reads.
func Rare(format, feature string) error {
	return media.Refuse(media.UnsupportedEncoding,
		"this %s image uses %s, which cannot be read here; save it as an ordinary JPEG or PNG", format, feature)
}
