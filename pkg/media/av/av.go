// Package av reads how long a recording or a video is, and whether it has
// pictures. It decodes nothing, and reads a few blocks of a file of any size.
package av

import (
	"fmt"
	"io"
	"math"

	"github.com/attache/attache/pkg/media"
)

// contents is what a container says about itself.
type contents struct {
	// seconds is zero when the file does not say.
	seconds       float64
	audio, video  bool
	codec         string
	width, height int
}

// container is a family of formats.
type container struct {
	read func(*file) (contents, error)
	// The types of a file with sound alone and of one with pictures, where the
	// first bytes do not tell them apart.
	audioMIME, videoMIME string
}

func containerOf(mime string) container {
	switch mime {
	case "audio/mpeg":
		return container{read: readMP3}
	case "audio/aac":
		return container{read: readAAC}
	case "audio/wav":
		return container{read: readWAV}
	case "audio/flac":
		return container{read: readFLAC}
	case "audio/ogg", "video/ogg":
		return container{readOgg, "audio/ogg", "video/ogg"}
	case "audio/mp4", "video/mp4":
		return container{readMP4, "audio/mp4", "video/mp4"}
	case "video/quicktime":
		return container{readMP4, "audio/mp4", "video/quicktime"}
	case "audio/3gpp", "video/3gpp":
		return container{readMP4, "audio/3gpp", "video/3gpp"}
	case "audio/webm", "video/webm":
		return container{readWebM, "audio/webm", "video/webm"}
	case "audio/x-ms-wma", "video/x-ms-wmv":
		return container{readASF, "audio/x-ms-wma", "video/x-ms-wmv"}
	case "video/x-msvideo":
		return container{read: readAVI}
	case "video/x-flv":
		return container{read: readFLV}
	case "video/mpeg":
		return container{read: readMPEG}
	}
	return container{}
}

// Prepare reads the facts of an audio or video file, in at most 24 reads of
// 256 KiB. Seconds is zero when a sound file does not say how long it is.
//
// The error is a *media.Refusal if the file is at fault, and otherwise r's.
func Prepare(r io.ReaderAt, size int64, mime string) (media.Prepared, error) {
	format := containerOf(mime)
	if format.read == nil {
		return media.Prepared{}, media.Refuse(media.UnsupportedMedia, "%s is not an audio or video format that can be read", mime)
	}
	f := &file{source: r, size: size}
	c, err := format.read(f)
	switch {
	case f.failure != nil:
		return media.Prepared{}, fmt.Errorf("read the file's headers: %w", f.failure)
	case f.spent:
		// What was not read is neither known nor known to be damaged.
		return media.Prepared{}, nil
	case err != nil:
		return media.Prepared{}, err
	}
	return media.Prepared{Facts: format.facts(c)}, nil
}

func (format container) facts(c contents) media.Facts {
	facts := media.Facts{Codec: c.codec, Width: c.width, Height: c.height}
	// A header of zeros or ones gives no number, or one beyond belief.
	const year = 365 * 24 * 60 * 60
	if c.seconds > 0 && c.seconds < year {
		facts.Seconds = math.Round(c.seconds*1000) / 1000
	}
	switch {
	case format.videoMIME == "":
	case c.video:
		facts.Kind, facts.MIME = media.KindVideo, format.videoMIME
	case c.audio:
		facts.Kind, facts.MIME = media.KindAudio, format.audioMIME
	}
	return facts
}

func cutShort() error { return media.Refuse(media.Corrupt, "the recording is cut short") }

func damaged(how string) error {
	return media.Refuse(media.Corrupt, "the recording is damaged (%s)", how)
}
