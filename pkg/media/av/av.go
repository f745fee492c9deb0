// Package av reads how long a recording or a video is, whether it has pictures, and which of
// its bytes reveal the location where it was made. It decodes nothing, and reads only the
// headers and tags of a file of any size.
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
	// blank is nil for a format that has no tags.
	blank func(*blanker)
	// The media types of an audio-only file and of a video, for a container whose first bytes
	// are the same for both.
	audioMIME, videoMIME string
}

func containerOf(mime string) container {
	switch mime {
	case "audio/mpeg":
		return container{read: readMP3, blank: (*blanker).blankTagged}
	case "audio/aac":
		return container{read: readAAC, blank: (*blanker).blankTagged}
	case "audio/wav":
		return container{read: readWAV, blank: (*blanker).blankRIFF}
	case "audio/aiff":
		return container{read: readAIFF, blank: (*blanker).blankRIFF}
	case "audio/amr":
		return container{read: readAMR}
	case "audio/flac":
		return container{read: readFLAC, blank: (*blanker).blankFLAC}
	case "audio/ogg", "video/ogg":
		return container{readOgg, (*blanker).blankOgg, "audio/ogg", "video/ogg"}
	case "audio/mp4", "video/mp4":
		return container{readMP4, (*blanker).blankMP4, "audio/mp4", "video/mp4"}
	case "video/quicktime":
		return container{readMP4, (*blanker).blankMP4, "audio/mp4", "video/quicktime"}
	case "audio/3gpp", "video/3gpp":
		return container{readMP4, (*blanker).blankMP4, "audio/3gpp", "video/3gpp"}
	case "audio/webm", "video/webm":
		return container{readWebM, (*blanker).blankWebM, "audio/webm", "video/webm"}
	case "audio/matroska", "video/matroska":
		return container{readWebM, (*blanker).blankWebM, "audio/matroska", "video/matroska"}
	case "audio/x-ms-wma", "video/x-ms-wmv":
		return container{readASF, (*blanker).blankASF, "audio/x-ms-wma", "video/x-ms-wmv"}
	case "video/x-msvideo":
		return container{read: readAVI, blank: (*blanker).blankRIFF}
	case "video/x-flv":
		return container{read: readFLV, blank: (*blanker).blankFLV}
	case "video/mpeg":
		return container{read: readMPEG}
	}
	return container{}
}

// Prepare reads the facts of an audio or video file, in at most 24 reads of
// 256 KiB. Seconds is zero when a sound file does not say how long it is.
// Patches blank its location, and may take up to 256 more reads to find.
//
// The error is a *media.Refusal if the file is at fault, and otherwise r's.
func Prepare(r io.ReaderAt, size int64, mime string) (prepared media.Prepared, err error) {
	format := containerOf(mime)
	if format.read == nil {
		return prepared, media.Refuse(media.UnsupportedMedia, "%s is not an audio or video format that can be read", mime)
	}
	f := &file{source: r, size: size, reads: maxReads}
	c, err := format.read(f)
	if f.spent {
		// What was not read is neither known nor known to be damaged.
		c, err = contents{}, nil
	}
	f.spent, f.reads = false, len(f.blocks)+maxSearchReads
	b := blanker{file: f}
	if err == nil && format.blank != nil {
		format.blank(&b)
	}
	switch {
	case f.failure != nil:
		return prepared, fmt.Errorf("read the file's headers: %w", f.failure)
	case err != nil:
		return prepared, err
	case f.spent:
		return prepared, media.Refuse(media.TooLarge, "the recording has too many parts to take its location out; export it again as a plain MP4 or MP3")
	}
	return media.Prepared{Facts: format.facts(c), Patches: b.ordered()}, nil
}

func (format container) facts(c contents) media.Facts {
	facts := media.Facts{Codec: c.codec, Width: c.width, Height: c.height}
	// A header of zeros or ones gives no number, or an absurd one.
	const year = 365 * 24 * 60 * 60
	if c.seconds > 0 && c.seconds < year {
		facts.Seconds = math.Round(c.seconds*1000) / 1000
	}
	switch {
	case format.videoMIME == "":
	case c.video:
		facts.MIME = format.videoMIME
	case c.audio:
		facts.MIME = format.audioMIME
	}
	return facts
}

func cutShort() error { return media.Refuse(media.Corrupt, "the recording is cut short") }

func damaged(how string) error {
	return media.Refuse(media.Corrupt, "the recording is damaged (%s)", how)
}
