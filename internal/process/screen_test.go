package process

import (
	"errors"
	"testing"
	"time"

	"github.com/attache/attache/pkg/media"
)

func TestAFrameThatIsRefusedSpoilsNoOther(t *testing.T) {
	slow := recognisedFrame{recognisedPage{refusal: media.Refuse(media.TooLarge, "it is slow")}, 5 * time.Second}
	text, facts, err := screenText([]recognisedFrame{slow, {recognisedPage{text: []byte("Error 42")}, 9 * time.Second}})
	if err != nil || string(text) != "[0:09] On screen: Error 42\n" || facts.Figures != 1 ||
		len(facts.Warnings) != 1 || facts.Warnings[0].Message != "OCR could not read the picture at 0:05." {
		t.Errorf("got %q, %+v, %v", text, facts, err)
	}
	if _, _, err := screenText([]recognisedFrame{slow, {at: 9 * time.Second}}); !errors.Is(err, slow.refusal) {
		t.Errorf("with no words in the other frames, got %v", err)
	}
}
