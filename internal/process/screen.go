package process

import (
	"strings"
	"time"

	"github.com/attache/attache/internal/timeline"
	"github.com/attache/attache/pkg/media"
)

// recognisedFrame is what OCR made of one frame of a video.
type recognisedFrame struct {
	recognisedPage
	at time.Duration
}

// screenText joins the text of the frames that were read, and warns of the others.
func screenText(frames []recognisedFrame) ([]byte, media.Facts, error) {
	var seen []timeline.Entry
	var unread []string
	var refusal *media.Refusal
	for _, frame := range frames {
		if frame.refusal != nil {
			unread, refusal = append(unread, media.Clock(frame.at)), frame.refusal
		} else {
			seen = append(seen, timeline.Entry{From: frame.at, Text: string(frame.text)})
		}
	}
	text, facts := timeline.Seen(seen), media.Facts{Figures: len(seen)}
	switch {
	case refusal == nil:
	case text == nil: // an empty text would claim that the video shows no words
		return nil, facts, refusal
	default:
		message := "OCR could not read the picture at " + strings.Join(unread, ", ") + "."
		facts.Warnings = []media.Warning{{Code: media.WarnTextIncomplete, Message: message}}
	}
	return text, facts, nil
}
