package policy_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/internal/fixture"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/wire"
)

func TestOldestFilesStepDownInBatches(t *testing.T) {
	c := newChat(t, bedrock)
	for range 20 {
		c.attach(c.icon())
	}
	c.wantForms(strings.Repeat("N", 20))
	c.attach(c.icon()).wantForms(strings.Repeat("-", 11) + strings.Repeat("N", 10))
	c.attach(c.icon()).wantForms(strings.Repeat("-", 11) + strings.Repeat("N", 11))

	first := c.items()[0]
	wantTold(t, first, `[Attachment "image.png": an image, 200x200, 400 kB. Its content is not included, `+
		`because this request has run out of room. Do not guess at it; if you need it, ask for it again.]`)
	if !strings.HasSuffix(first.Reason, "The limit is 20 images.") {
		t.Errorf("the caller is told %q", first.Reason)
	}
}

func TestAFileStepsFromNativeToTextToPreviewToNote(t *testing.T) {
	for tokens, want := range map[int]string{100_000: "NN", 50_000: "TN", 30_000: "TT", 10_000: "PT", 6600: "-T"} {
		c := newChat(t, "anthropic/claude-sonnet-4-6")
		c.Budget = &wire.Budget{Tokens: &tokens}
		c.attach(c.PDF("old.pdf", fixture.PDF{Pages: 12})).attach(c.PDF("new.pdf", fixture.PDF{Pages: 12}))
		c.wantForms(want)
	}
}

func TestWordsComeBeforeForm(t *testing.T) {
	report := fixture.PDF{Pages: 45}
	for want, fill := range map[string]func(c *chat){
		"TT":  func(c *chat) { c.attach(c.PDF("a", report)).attach(c.PDF("b", report)) },
		"TTT": func(c *chat) { c.attach(c.PDF("a", report), c.Text("b", 1000, 100), c.PDF("c", report)) },
		"TNT": func(c *chat) { c.attach(c.Text("a", 1000, 100)).attach(c.icon()).attach(c.PDF("c", report)) },
		"PNNN": func(c *chat) {
			c.attach(c.Text("a", 1000, 100)).attach(c.icon()).attach(c.icon()).attach(c.PDF("d", report))
		},
		"PTT": func(c *chat) {
			c.attach(c.Text("a", 2900, 100)).attach(c.Text("b", 1000, 100)).attach(c.PDF("c", report))
		},
	} {
		c := newChat(t, "anthropic/claude-sonnet-4-5")
		fill(c)
		c.wantForms(want)
	}
}

// docs/architecture.md walks through this history.
func TestAPlanOverFourTurns(t *testing.T) {
	c := newChat(t, "anthropic/claude-sonnet-4-6")
	c.Budget = &wire.Budget{Tokens: new(30_000)}
	first := c.PDF("a.pdf", fixture.PDF{Pages: 12})
	c.attach(first).wantForms("N")
	c.attach(c.Image("photo.jpg", fixture.Image{Width: 4000, Height: 3000})).wantForms("NN")
	c.attach(c.PDF("b.pdf", fixture.PDF{Pages: 12})).wantForms("TNT")
	c.read(first, map[string]any{"find": "total"})
	c.wantForms("TNTT")
}

func TestOneTurnSharesItsRoom(t *testing.T) {
	t.Run("a sixth PDF goes as text", func(t *testing.T) {
		c := newChat(t, bedrock)
		var ids []string
		for range 6 {
			ids = append(ids, c.PDF("a.pdf", fixture.PDF{Pages: 1}))
		}
		c.attach(ids...).wantForms("TNNNNN")
	})
	t.Run("heavy images shrink before any is dropped", func(t *testing.T) {
		c := newChat(t, bedrock)
		var ids []string
		for range 20 {
			ids = append(ids, c.Image("a.png", fixture.Image{Width: 1500, Height: 1500, CopySize: 3_700_000}))
		}
		c.attach(ids...).wantForms(strings.Repeat("N", 20))
	})
	t.Run("two long texts each get a fair part", func(t *testing.T) {
		c := newChat(t, "ollama/qwen3")
		for _, item := range c.attach(c.Text("a", 9000, 80), c.Text("b", 9000, 80)).items() {
			if item.As != wire.AsText || item.Tokens < 5000 {
				t.Errorf("one goes as %s, in %d tokens", item.As, item.Tokens)
			}
		}
	})
}

func TestAFileThatCanNeverFitPushesNothingOut(t *testing.T) {
	c := newChat(t, seesOnly)
	for range 18 {
		c.attach(c.icon())
	}
	c.attach(c.Recording("film.mp4", "video/mp4", 9000, 1<<30))
	c.attach(c.PDF("scan.pdf", fixture.PDF{Pages: 500, Scanned: fixture.Pages(1, 500)}))
	c.attach(c.Text("huge.log", 900_000, 80))
	c.wantForms(strings.Repeat("N", 18) + "-IT")

	// Another such file takes the spare room over from the last.
	c.attach(c.Text("huger.log", 900_000, 80)).wantForms(strings.Repeat("N", 18) + "---T")
}

func TestManyImagesMakeLargeOnesSmaller(t *testing.T) {
	c := newChat(t, opus)
	c.Detail = wire.DetailHigh
	c.attach(c.Image("photo.jpg", fixture.Image{Width: 4000, Height: 3000}))
	width := func() int { return c.items()[0].Pieces[1].Object.Width }
	for range 19 {
		c.attach(c.icon())
	}
	if got := width(); got != 2576 {
		t.Errorf("among 20 images it is %d pixels wide, want 2576", got)
	}
	if c.attach(c.icon()); width() != 1568 || c.items()[0].Reason == "" {
		t.Errorf("among 21 images it is %d pixels wide, with the reason %q", width(), c.items()[0].Reason)
	}
}

func TestIdenticalContentIsSentOnce(t *testing.T) {
	c := newChat(t, bedrock)
	c.attach(c.icon())
	second := c.icon()
	c.attach(second).attach(c.Copy(second, "again.png"))
	wantTold(t, c.last(), `[Attachment "again.png". It is the same as the 2nd attachment named "image.png", `+
		`which is already included above.]`)

	for range 20 {
		c.attach(c.icon())
	}
	if items := c.items(); items[1].As != wire.AsNote || items[2].As != wire.AsNote {
		t.Errorf("the image goes as %s, and its second reference as %s", items[1].As, items[2].As)
	}
	wantTold(t, c.attach(second).last(), `[Image "image.png", 200x200.]`, "{image}")
}

func TestAReferenceDoesNotPointBackToAPart(t *testing.T) {
	c := newChat(t, haiku)
	log := c.Text("app.log", 3000, 80)
	c.attach(log).attach(c.Text("other.log", 3000, 80)).read(log, map[string]any{})
	if again := c.attach(log).last(); again.Coverage != "lines 1-3000 of 3000" || len(contentOf(again)) != 1 {
		t.Errorf("attached again, it covers %q: %s", again.Coverage, told(again))
	}
}

func TestAReferenceKeepsItsContentFromBeingPushedOut(t *testing.T) {
	c := newChat(t, bedrock)
	first := c.icon()
	c.attach(first)
	for range 19 {
		c.attach(c.icon())
	}
	c.attach(first, c.icon()).wantForms("N" + strings.Repeat("-", 10) + strings.Repeat("N", 11))
}

func TestBudgetAndLimits(t *testing.T) {
	t.Run("a gateway's byte limit", func(t *testing.T) {
		c := newChat(t, opus)
		c.Budget = &wire.Budget{Bytes: new(int64(4_500_000))}
		for range 7 {
			c.attach(c.Image("a.png", fixture.Image{Width: 1500, Height: 900, CopySize: 1_000_000}))
		}
		var bytes int64
		for _, item := range c.items() {
			bytes += item.Bytes
		}
		if c.wantForms("NNNNNNN"); bytes > 4_500_000 {
			t.Errorf("the images take %d bytes", bytes)
		}
	})
	t.Run("files sent by reference count too", func(t *testing.T) {
		c := newChat(t, gemini)
		c.env = withUploads
		for range 2 {
			c.attach(c.Recording("a.mp4", "video/mp4", 3000, 1<<30))
		}
		c.wantForms("-F")
	})
	t.Run("a limit can be raised", func(t *testing.T) {
		c := newChat(t, bedrock)
		c.Limits = &wire.Limits{Images: new(30)}
		for range 30 {
			c.attach(c.icon())
		}
		c.wantForms(strings.Repeat("N", 30))
	})
	t.Run("a limit grants no ability", func(t *testing.T) {
		c := newChat(t, textOnly)
		c.Limits = &wire.Limits{Images: new(30), Documents: new(5)}
		c.attach(c.icon(), c.PDF("a.pdf", fixture.PDF{Pages: 1})).wantForms("-T")
	})
	t.Run("degrade sends only text", func(t *testing.T) {
		c := newChat(t, gemini)
		c.Degrade = wire.DegradeText
		c.attach(c.icon(), c.PDF("a.pdf", fixture.PDF{Pages: 2, Scanned: []int{2}}), c.Recording("a", "audio/wav", 1, 99)).wantForms("-T-")
	})
}

func TestStrict(t *testing.T) {
	degrades := func(err error) bool {
		problem, _ := errors.AsType[*wire.Problem](err)
		return problem != nil && problem.Code == wire.CodeWouldDegrade && strings.HasPrefix(problem.Detail, "refs[0]")
	}
	tests := []struct {
		name, model string
		fill        func(*chat)
		fails       bool
	}{
		{"whole files", opus, func(c *chat) {
			c.attach(c.Image("a", fixture.Image{Width: 4000, Height: 3000}), c.Office("b", 9), c.PDF("c", fixture.PDF{Pages: 2, Scanned: []int{1}}))
		}, false},
		{"a preview and a bad read", opus, func(c *chat) {
			c.ReadTool = true
			c.attach(c.Text("a", 9000, 80))
			c.Refs = append(c.Refs, wire.Ref{ID: "att_0", Turn: 2, Read: map[string]any{"pages": "1"}})
		}, false},
		{"a PDF as the text that was asked for", opus, func(c *chat) {
			c.Degrade = wire.DegradeText
			c.attach(c.PDF("a", fixture.PDF{Pages: 2}))
		}, false},
		{"a PDF as text", textOnly, func(c *chat) { c.attach(c.PDF("a", fixture.PDF{Pages: 2})) }, true},
		{"a text that is cut", opus, func(c *chat) { c.attach(c.Text("a", 90_000, 80)) }, true},
		{"a missing file", opus, func(c *chat) { c.attach("att_gone") }, true},
		{"a frame of an animation", opus, func(c *chat) {
			c.attach(c.Edit(c.icon(), func(f *offer.File) { f.Facts.Warnings = []media.Warning{{Code: media.WarnFramesLeftOut}} }))
		}, true},
	}
	for _, test := range tests {
		c := newChat(t, test.model)
		c.Strict = true
		test.fill(c)
		if _, err := c.Plan(load(t, ""), c.ExpandRequest, c.env); degrades(err) != test.fails || !test.fails && err != nil {
			t.Errorf("%s: got %v", test.name, err)
		}
	}

	c := newChat(t, seesOnly)
	c.Strict = true
	c.attach(c.PDF(fixture.Unrenderable, fixture.PDF{Pages: 1, Scanned: []int{1}}))
	if _, err := c.Plan(load(t, ""), c.ExpandRequest, c.env); !degrades(err) {
		t.Errorf("a refused rendition: got %v", err)
	}
}

func TestAFileThatCannotFitGivesBackItsRoomFirst(t *testing.T) {
	c := newChat(t, haiku)
	c.attach(c.Text("whole.csv", 2400, 100)).attach(c.Text("huge.csv", 9000, 100))
	c.Budget = &wire.Budget{Tokens: new(70_000)}
	c.wantForms("TT")
	c.attach(c.Text("new.txt", 300, 100)).wantForms("TPT")
}

func TestALongFileTakesTheShareThatAnotherLeaves(t *testing.T) {
	tokens := func(withScan bool) int {
		c := newChat(t, "ollama/llama3.2-vision")
		ids := []string{c.Text("log.txt", 9000, 80)}
		if withScan {
			ids = append(ids, c.PDF("scan.pdf", fixture.PDF{Pages: 3, Scanned: fixture.Pages(1, 3)}))
		}
		return c.attach(ids...).items()[0].Tokens
	}
	if alone, beside := tokens(false), tokens(true); beside != alone {
		t.Errorf("it has %d tokens alone, and %d beside a scan that takes few", alone, beside)
	}
}
