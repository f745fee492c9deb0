package e2e

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/wire"
	"github.com/attache/attache/samples"
)

// Models has a model that sees images for each wire format.
func Models() map[wire.Format]string {
	return map[wire.Format]string{
		wire.Anthropic:       Claude,
		wire.BedrockConverse: "bedrock/us.anthropic.claude-sonnet-4-6",
		wire.OpenAIResponses: "openai/gpt-5.4",
		wire.OpenAIChat:      "openrouter/anthropic/claude-sonnet-4.6",
		wire.Gemini:          "gemini/gemini-2.5-flash",
		wire.Ollama:          "ollama/gemma3",
	}
}

// UploadSamples returns the ids of the photo, the report and the notes.
func (c Caller) UploadSamples() []string {
	c.T.Helper()
	return []string{c.Upload("photo.jpg", samples.Photo).ID, c.Upload("report.pdf", samples.Report).ID, c.Upload("notes.md", samples.Notes).ID}
}

func filesReachEveryProvider(t *testing.T, target Target) {
	user := target.NewUser(t)
	req := Request(user.UploadSamples()...)
	for format, model := range Models() {
		req.Model = model
		expansion := user.Expand(req)
		equal(t, model+"'s format", expansion.Format, format)
		photo, report, notes := Open(t, expansion.Items[0]), Open(t, expansion.Items[1]), Open(t, expansion.Items[2])

		picture, err := jpeg.Decode(bytes.NewReader(bytes.Join(photo.Media, nil)))
		if err != nil {
			t.Fatalf("%s: %v", model, err)
		}
		equal(t, "the photo's size", picture.Bounds().Size(), image.Pt(1568, 1176))
		if red, _, blue, _ := picture.At(1208, 366).RGBA(); red < 0xf000 || blue > 0x8000 {
			t.Errorf("%s: the sun is not where it stands in the upright photo", model)
		}
		if format == wire.Ollama {
			equal(t, "the PDF's form", expansion.Items[1].As, wire.AsText)
			contains(t, report.Text, `<document name="report.pdf" pages="2">`, "--- Page 2 ---", "Total: 4,150", "</document>")
		} else if !bytes.Equal(bytes.Join(report.Media, nil), samples.Report) {
			t.Errorf("%s did not get the PDF as it was uploaded", model)
		}
		contains(t, notes.Text, `<file name="notes.md"`, "the café’s thermos", "</file>")
	}
}

func linkedMatchesInline(t *testing.T, target Target) {
	user := target.NewUser(t)
	req := Request(user.UploadSamples()...)
	inline := user.Expand(req)
	req.Delivery = wire.DeliveryLinked
	linked := user.Expand(req)
	equal(t, "the number of blobs", len(linked.Blobs), 3)
	err := linked.Inline(t.Context(), func(_ context.Context, blob wire.Blob) ([]byte, error) {
		answer, err := TryFetch(t, "GET", blob.URL, nil, nil)
		return answer.Body, err
	})
	if err != nil || !reflect.DeepEqual(linked, inline) {
		t.Errorf("the linked answer, filled in, is not the inline one (error: %v)", err)
	}
}

func readsAreStable(t *testing.T, target Target) {
	user := target.NewUser(t)
	ids := user.UploadSamples()
	req := Request(ids...)
	req.ReadTool = true
	for i, read := range []struct {
		file int
		args map[string]any
	}{
		{0, map[string]any{"crop": []int{400, 200, 300, 800}}},
		{1, map[string]any{"pages": "2", "as": "image"}},
		{1, map[string]any{"pages": "2", "as": "text"}},
		{2, map[string]any{"find": "THERMOS"}},
		{1, map[string]any{"pages": "9"}},
	} {
		req.Refs = append(req.Refs, wire.Ref{ID: ids[read.file], Turn: 6 + 2*i, In: wire.InToolResult, Read: read.args})
	}
	first := user.Expand(req)
	reads := first.Items[3:]
	crop, _, err := image.DecodeConfig(bytes.NewReader(bytes.Join(Open(t, reads[0]).Media, nil)))
	if err != nil || crop.Width != 300 || crop.Height != 800 {
		t.Errorf("the crop is %d×%d (error: %v), want 300×800", crop.Width, crop.Height, err)
	}
	equal(t, "a page's form", reads[1].As, wire.AsPageImages)
	equal(t, "the number of page images", len(Open(t, reads[1]).Media), 1)
	contains(t, Open(t, reads[2]).Text, "Total: 4,150")
	contains(t, Open(t, reads[3]).Text, "thermos")
	equal(t, "the form of a page that does not exist", reads[4].As, wire.AsNote)
	if !reflect.DeepEqual(user.Expand(req), first) {
		t.Error("the parts changed once the renditions existed")
	}
}

// The answer is above what Lambda can return.
func largeAnswerArrivesWhole(t *testing.T, target Target) {
	user := target.NewUser(t)
	var ids []string
	for i := range 2 {
		noise := image.NewGray(image.Rect(0, 0, 1560, 1560))
		_, _ = rand.Read(noise.Pix)
		var file bytes.Buffer
		if err := png.Encode(&file, noise); err != nil {
			t.Fatal(err)
		}
		ids = append(ids, user.Upload(fmt.Sprintf("noise-%d.png", i), file.Bytes()).ID)
	}
	expansion := user.Expand(Request(ids...))
	for _, item := range expansion.Items {
		if _, err := png.Decode(bytes.NewReader(bytes.Join(Open(t, item).Media, nil))); err != nil {
			t.Error(err)
		}
	}
	equal(t, "the number of items", len(expansion.Items), 2)
}

func badIDsBecomeNotes(t *testing.T, target Target) {
	user, other := target.NewUser(t), target.NewUser(t)
	foreign := other.Upload("secret.txt", []byte("the other user's secret")).ID
	deleted := user.Upload("deleted.txt", []byte("deleted")).ID
	user.Call("DELETE", "/v1/attachments/"+deleted, nil).Want(http.StatusNoContent)
	rejected := user.Send(wire.CreateRequest{Name: "cut.jpg"}, samples.Photo[:len(samples.Photo)/2]).ID
	unnamed := user.Upload("elsewhere.txt", []byte("never mentioned here")).ID
	good := user.Upload("good.txt", []byte("good")).Ref

	req := Request(foreign, deleted, rejected, "../../etc\x00", "", good)
	req.Refs = append(req.Refs, wire.Ref{ID: unnamed, Turn: 20, In: wire.InToolResult, Read: map[string]any{}})
	items := user.Expand(req).Items
	for i, item := range items {
		if (item.As == wire.AsNote) == (i == 5) || len(item.Parts) == 0 {
			t.Errorf("item %d goes as %s, in %d parts", i, item.As, len(item.Parts))
		}
	}
	equal(t, "a foreign id's reason", items[0].Reason, items[1].Reason)
	contains(t, Open(t, items[2]).Text, "cut.jpg")
	// The model's choice of an id held nothing, so the file is still unsent.
	user.Browser(wire.TokenRequest{}).Call("DELETE", "/v1/attachments/"+unnamed, nil).Want(http.StatusNoContent)
}

func toolCallsNeverFail(t *testing.T, target Target) {
	user := target.NewUser(t)
	id := user.Upload("a.txt", []byte("one\ntwo\n")).ID
	for call, want := range map[string]wire.As{
		`"read":{}`:                                          wire.AsNote,
		`"id":7,"read":{}`:                                   wire.AsNote,
		`"id":"ID","read":[]`:                                wire.AsNote,
		`"id":"ID","read":"{\"lines\":"`:                     wire.AsNote,
		`"id":"ID","read":"{\"lines\":\"2\"}"`:               wire.AsText,
		`"id":"ID","read":{"lines":"9","lines":"2"}`:         wire.AsText,
		`"id":"ID","read":{"crop":{"x":"\ud83d"},"as":true}`: wire.AsNote,
	} {
		body := `{"model":"` + Claude + `","conversation":"c","refs":[{"id":"ID"},{"turn":2,"in":"tool_result",` + call + `}]}`
		answer := user.Call("POST", "/v1/expand", strings.ReplaceAll(body, "ID", id))
		equal(t, "the form for "+call, Decode[wire.Expansion](answer, http.StatusOK).Items[1].As, want)
	}
}
