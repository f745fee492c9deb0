package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/internal/fixture"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/wire"
)

func chatWith(t *testing.T, model string, engines ...media.Form) *chat {
	c := newChat(t, model)
	c.env = offer.Env{Tasks: engines, OCRPages: 5}
	return c
}

// recognised lists the page lists of the last plan's OCR tasks.
func (c *chat) recognised() (lists []string) {
	for _, task := range c.Ran {
		if task.Rendition.Form == media.FormOCR {
			lists = append(lists, task.Rendition.PageList)
		}
	}
	return lists
}

func wantSaid(t *testing.T, item policy.Item, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(told(item), phrase) {
			t.Errorf("the model is not told %q:\n%s", phrase, told(item))
		}
	}
}

func TestAnImageGoesInWords(t *testing.T) {
	const unseen = "[The image itself is not included, because this model does not take images."
	c := chatWith(t, textOnly, media.FormOCR)
	c.attach(c.Image("shot.png", chart), c.icon())
	items := c.items()
	wantTold(t, items[0], unseen+" Its text was recognised by OCR, and may have mistakes and gaps.]", `<file name="shot.png">`, "{text}", "</file>")
	wantSaid(t, items[1], "because this model does not take images, and OCR found no legible words. Do not guess at it.")

	c.env.Tasks = append(c.env.Tasks, media.FormDescription)
	c.wantForms("TT")
	wantTold(t, c.last(), unseen+" No text from the image follows, because OCR found no legible words.]",
		`[Image "image.png". Another model wrote its description, which may be wrong.]`,
		`<file name="image.png" origin="description">`, "{text}", "</file>")
}

func TestOCRRunsOnlyWhenItIsNeeded(t *testing.T) {
	c := chatWith(t, opus, media.FormOCR, media.FormDescription)
	shot, scan := c.Image("shot.png", chart), c.PDF("scan.pdf", fixture.PDF{Pages: 3, Scanned: []int{2, 3}})
	c.attach(shot, scan, c.Illustrate(c.Office("plan.docx", 40), chart)).wantForms("NNT")
	if c.read(scan, map[string]any{"pages": "1", "as": "text"}); c.recognised() != nil {
		t.Fatalf("a model that sees had %q recognised", c.recognised())
	}
	wantSaid(t, c.read(scan, map[string]any{"find": "total"}), "The text of pages 2-3 was recognised by OCR")
	item := c.read(shot, map[string]any{"as": "text"})
	if item.As != wire.AsText || item.ReasonCode != wire.ReasonRecognised || !slices.Equal(c.recognised(), []string{"[2,3]", ""}) {
		t.Errorf("%q were recognised, and the image's text goes as %+v", c.recognised(), item.Delivery)
	}

	c.Model, c.Mode, c.Refs = textOnly, wire.ModeOnDemand, c.Refs[:3]
	if c.wantForms("---"); len(c.Ran) > 0 {
		t.Errorf("files that nobody has read took the tasks %+v", c.Ran)
	}
}

func TestAReadReachesThePagesThatOCRLeft(t *testing.T) {
	c := chatWith(t, textOnly, media.FormOCR)
	c.ReadTool = true
	scan := c.PDF("scan.pdf", fixture.PDF{Pages: 12, Scanned: fixture.Pages(1, 12)})
	wantSaid(t, c.attach(scan).last(), "The text of pages 1-5 was recognised by OCR",
		"No text has been recognised on pages 6-12, because OCR reads no more than 5", `"pages":"6-10"`)
	c.read(scan, map[string]any{"pages": "2"})
	wantSaid(t, c.read(scan, map[string]any{"pages": "6-10"}), "The text of pages 6 and 8-10 was recognised", "It has no readable text on page 7")
	if want := []string{"[1,2,3,4,5]", "[6,7,8,9,10]"}; !slices.Equal(c.recognised(), want) {
		t.Errorf("OCR read %q, want %q", c.recognised(), want)
	}
}

func TestScansPastTheListedOnesAreToldOfAfterOCR(t *testing.T) {
	const unread = "scan among pages 5001-6000"
	for _, tasks := range [][]media.Form{{media.FormOCR}, nil} {
		c := chatWith(t, textOnly, tasks...)
		c.ReadTool = true
		id := c.PDF("ledger.pdf", fixture.PDF{Pages: 6000, Scanned: fixture.Pages(2, 1+media.MostListedPages)})
		wantSaid(t, c.attach(id).last(), unread)
		wantSaid(t, c.read(id, map[string]any{"pages": "4999-5500"}), unread)
		wantSaid(t, c.read(id, searchFor("ferry")), unread)
		if item := c.read(id, map[string]any{"pages": "3"}); strings.Contains(told(item), unread) {
			t.Errorf("a read of page 3 gets %s", told(item))
		}
	}
}

func TestAFiguresTextIsTiedToItsMark(t *testing.T) {
	c := chatWith(t, textOnly, media.FormOCR)
	photo := fixture.Image{Width: 500, Height: 500}
	item := c.attach(c.Illustrate(c.Office("plan.docx", 40), photo, chart)).last()
	wantTold(t, item, `<document name="plan.docx">`, "{text}", "</document>",
		`[Next, from inside "plan.docx": words for 1 picture. `+
			"The pictures marked in the text are not included, because this model does not take images. "+
			"The pictures' text was recognised by OCR, and may have mistakes and gaps. "+
			"No text follows for picture 1, because OCR found no legible words.]",
		"[Picture 2]", `<file name="plan.docx, picture 2" origin="ocr">`, "{text}", "</file>")
}

func TestAFileAndItsMembersShareTheLimitOnPages(t *testing.T) {
	c := chatWith(t, textOnly, media.FormOCR)
	scan := c.PDF("scan.pdf", fixture.PDF{Pages: 4, Scanned: fixture.Pages(1, 4)})
	zip := c.Archive("all.zip", 0, scan, c.Image("a.png", chart), c.Image("b.png", chart))
	wantSaid(t, c.attach(zip).last(), "The text of pages 1-4 was recognised", `<file name="a.png">`, "and OCR reads no more than 5")
	if len(c.recognised()) != 2 {
		t.Errorf("OCR read %q", c.recognised())
	}
	wantSaid(t, c.read(zip, map[string]any{"member": "b.png"}), "Its text was recognised by OCR")
}

func TestAnEngineThatGivesNothingLeavesANote(t *testing.T) {
	for cause, outcome := range map[string]media.Rendered{"slow or down": {Overdue: true}, "daily limit": {PutOff: true}} {
		c := chatWith(t, textOnly, media.FormOCR)
		c.Render = func(offer.File, media.Rendition) media.Rendered { return outcome }
		c.attach(c.Image("shot.png", chart), c.PDF("mixed.pdf", fixture.PDF{Pages: 3, Scanned: []int{2}})).wantForms("-T")
		for _, item := range c.items() {
			wantSaid(t, item, cause)
		}
	}
}

func TestADescriptionThatFailsIsToldOf(t *testing.T) {
	c := chatWith(t, textOnly, media.FormDescription)
	c.Render = func(offer.File, media.Rendition) media.Rendered { return media.Rendered{Overdue: true} }
	for _, item := range c.attach(c.icon(), c.Illustrate(c.Office("plan.docx", 40), chart)).items() {
		wantSaid(t, item, "no description", "slow or down")
	}
}

func TestWhatAModelTakesFollowsTheEngines(t *testing.T) {
	target, _ := load(t, "").Target(textOnly, nil, "")
	for _, engines := range [][]media.Form{nil, {media.FormOCR}, {media.FormDescription}} {
		env := offer.Env{Tasks: engines, OCRPages: 50}
		first := policy.Describe(target, media.DefaultLimits(), env).AcceptedMedia[0]
		refusal := policy.Refusal(target, env.Specimen(media.TypeOf("image/png")), env)
		if takes := first.Kind == media.KindImage && first.As == wire.AsText; takes != (engines != nil) || takes != (refusal == nil) {
			t.Errorf("with %v, it takes %s as %s first, and a PNG's refusal is %v", engines, first.Kind, first.As, refusal)
		}
	}
}

func TestWordsAreNotPassedOffAsThoseOfACrop(t *testing.T) {
	for model, as := range map[string]string{textOnly: "", opus: "text"} {
		c := newChat(t, model)
		c.env = offer.Env{Tasks: []media.Form{media.FormOCR}, OCRPages: 50}
		id := c.Image("shot.png", chart)
		wantToldOf(t, c.attach(id).read(id, map[string]any{"crop": []any{0, 0, 50, 50}, "as": as}), "The crop is not applied", "{text}")
	}
}
