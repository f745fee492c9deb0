package client_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

func TestLinkedAndInlineGiveTheSameBytes(t *testing.T) {
	n := newNetwork(t)
	c := n.client(t, "alice")
	req := history(upload(t, c, "a.png", noise(1000)), upload(t, c, "b.png", noise(1001)),
		upload(t, c, `<"c">.txt`, bytes.Repeat([]byte("\"é\" <b> & \\ \u2028\n"), 2000)))
	for _, req.Model = range []string{claude, "bedrock/us.anthropic.claude-sonnet-4-6", "openai/gpt-5", "gemini/gemini-2.5-pro", "ollama/gemma3"} {
		req.Delivery = ""
		linked := must(must(c.Expand(t.Context(), req))(t).AppendJSON(nil))(t)
		before := len(n.requests("GET object"))
		req.Delivery = wire.DeliveryInline
		inline := must(must(c.Expand(t.Context(), req))(t).AppendJSON(nil))(t)
		if !bytes.Equal(linked, inline) {
			t.Errorf("%s: %d bytes linked, and %d other bytes inline", req.Model, len(linked), len(inline))
		}
		n.wantCount(t, "GET object", before)
	}
	for _, r := range append(n.requests("GET object"), n.requests("PUT object")...) {
		if r.Header.Get("Authorization") != "" || r.Header.Get(wire.EncodedUserHeader) != "" {
			t.Errorf("the bucket was sent %v", r.Header)
		}
	}
}

// On AWS, an answer that is more than Lambda can return is stored in the bucket.
func TestAStoredAnswerIsFetchedWithoutCredentials(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/v1/expand":
			fmt.Fprintf(w, `{"result_url":"http://%s/stored"}`, r.Host)
		case r.Header.Get("Authorization") != "" || r.Header.Get(wire.EncodedUserHeader) != "":
			t.Errorf("the bucket was sent %v", r.Header)
		default:
			fmt.Fprint(w, `{"items":[{"id":"att_1","as":"text","parts":[{"text":"stored"}]}]}`)
		}
	}))
	defer service.Close()
	c := must(client.New(client.Config{URL: service.URL, APIKey: "key"}))(t).For("alice")
	expansion := must(c.Expand(t.Context(), history(wire.Attachment{ID: "att_1"})))(t)
	if part := string(expansion.Items[0].Parts[0]); part != `{"text":"stored"}` {
		t.Errorf("got %s", part)
	}
}

func TestATurnDownloadsOnlyWhatIsNew(t *testing.T) {
	n := newNetwork(t)
	c := n.client(t, "alice")
	var files []wire.Attachment
	for turn := range 3 {
		files = append(files, upload(t, c, "shot.png", noise(200+turn)))
		must(c.Expand(t.Context(), history(files...)))(t)
		n.wantCount(t, "GET object", turn+1)
	}

	bob := c.For("bob")
	must(bob.Expand(t.Context(), history(upload(t, bob, "same.png", noise(200)))))(t)
	n.wantCount(t, "GET object", 4)
}

func TestTheCacheIsBoundedAndDropsTheLeastRecent(t *testing.T) {
	n := newNetwork(t)
	n.config.CacheBytes = 300_000 // two of the small pictures
	c := n.client(t, "alice")
	a, b, d := upload(t, c, "a.png", noise(200)), upload(t, c, "b.png", noise(201)), upload(t, c, "d.png", noise(202))
	large := upload(t, c, "large.png", noise(400))
	for _, step := range []struct {
		file      wire.Attachment
		downloads int
	}{{a, 1}, {b, 2}, {a, 2}, {d, 3}, {large, 4}, {large, 5}, {a, 5}, {b, 6}} {
		must(c.Expand(t.Context(), history(step.file)))(t)
		n.wantCount(t, "GET object", step.downloads)
	}
}

func TestDamagedContentNeverReachesAPart(t *testing.T) {
	n := newNetwork(t)
	n.config.Attempts, n.config.CacheBytes = 3, -1
	c := n.client(t, "alice")
	req := history(upload(t, c, "a.png", noise(200)))
	want := must(c.Expand(t.Context(), req))(t)

	cutShort := editAnswer(func(body []byte) []byte { return body[:len(body)/2] })
	flipped := editAnswer(func(body []byte) []byte { body[100] ^= 1; return body })
	n.spoil("GET object", cutShort, flipped)
	if got := must(c.Expand(t.Context(), req))(t); !reflect.DeepEqual(got, want) {
		t.Error("the parts differ")
	}
	n.spoil("GET object", flipped, flipped, flipped, flipped) // one before the service is asked, and three after
	if _, err := c.Expand(t.Context(), req); err == nil || !strings.Contains(err.Error(), "hash") {
		t.Errorf("got %v", err)
	}
}

func TestReadRefAnswersWhateverTheModelWrote(t *testing.T) {
	c := newNetwork(t).client(t, "alice")
	file, unmentioned := upload(t, c, "a.txt", []byte("one\ntwo\nthree\n")), upload(t, c, "b.txt", []byte("private"))
	for arguments, want := range map[string]wire.As{
		`{"id": "` + file.ID + `", "lines": "2-3"}`:  wire.AsText,
		`{"id": "` + file.ID + `", "lines": [true]}`: wire.AsNote,
		`{"id": "` + unmentioned.ID + `"}`:           wire.AsNote,
		`{"id": 7}`:                                  wire.AsNote,
		`null`:                                       wire.AsNote,
		`{"id": `:                                    wire.AsNote,
	} {
		req := history(file)
		req.Refs = append(req.Refs, client.ReadRef(2, []byte(arguments)))
		if item := must(c.Expand(t.Context(), req))(t).Items[1]; item.As != want {
			t.Errorf("%s gave %+v", arguments, item.Delivery)
		}
	}
}
