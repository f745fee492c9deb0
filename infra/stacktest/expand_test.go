//go:build aws

package stacktest_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/client/direct"
	"github.com/attache/attache/pkg/wire"
)

func expandsDirectly(s session) {
	request := expandRequest(wire.Ref{ID: s.upload(".txt", []byte(note)).ID})
	files, err := client.New(client.Config{Invoke: direct.Invoker(lambda.NewFromConfig(s.stack.Operator), s.stack.Functions["expand"].Name)})
	must(s, err)

	for user, want := range map[string]bool{s.user: true, "somebody else": false} {
		expansion, err := files.For(user).Expand(s.Context(), request)
		must(s, err)
		if item := expansion.Items[0]; holds(item, strings.TrimSpace(note)) != want {
			s.Errorf("%s gets %s", user, item.Parts)
		}
	}

	request.Format = "telegram"
	_, err = files.For(s.user).Expand(s.Context(), request)
	if problem, ok := errors.AsType[*wire.Problem](err); !ok || problem.Code != wire.CodeInvalidRequest {
		s.Errorf("an unknown format: %v", err)
	}
	for _, payload := range []string{`{"model": "` + claude + `", "conversation": "c1", "refs": []}`, `[]`} {
		if problem := invoke[wire.Problem](s, "expand", []byte(payload)); problem.Code != wire.CodeInvalidRequest {
			s.Errorf("%s: %+v", payload, problem)
		}
	}
}

// A crop is made from the original and an excerpt from a sidecar, each by a job
// that expand waits for.
func makesRenditions(s session) {
	picture := s.upload(".png", noise(1, 2000, 20))
	if status, _ := s.fetch(picture.PreviewURL); status != http.StatusOK {
		s.Errorf("the preview: status %d", status)
	}
	if status, _ := s.fetch(picture.DownloadURL); status != http.StatusOK {
		s.Errorf("the download: status %d", status)
	}
	text := s.upload(".txt", []byte("\xff\xfe"+"o\x00n\x00e\x00\n\x00"+"t\x00w\x00o\x00\n\x00"))
	items := s.expand(
		wire.Ref{ID: picture.ID}, wire.Ref{ID: text.ID},
		wire.Ref{ID: picture.ID, Turn: 2, In: wire.InToolResult, Read: map[string]any{"crop": []int{0, 0, 300, 20}}},
		wire.Ref{ID: text.ID, Turn: 2, In: wire.InToolResult, Read: map[string]any{"find": "two"}},
	)
	if !holds(items[2], `"image"`) || items[3].As == wire.AsNote {
		s.Errorf("the crop is %.200s, and the excerpt %s", items[2].Parts, items[3].Parts)
	}
}

func storesLargeAnswer(s session) {
	request := expandRequest()
	var pictures [][]byte
	for seed := range byte(3) {
		pictures = append(pictures, noise(seed, 1400, 1400))
		request.Refs = append(request.Refs, wire.Ref{ID: s.upload(".png", pictures[seed]).ID})
	}
	stored := invoke[wire.StoredExpansion](s, "expand", struct {
		wire.ExpandRequest
		User string `json:"user"`
	}{request, s.user})
	if stored.ResultURL == "" {
		s.Fatal("an answer of 8 MB came with no result_url")
	}

	_, body := s.fetch(stored.ResultURL)
	var expansion wire.Expansion
	must(s, json.Unmarshal(body, &expansion))
	for i, picture := range pictures {
		if !holds(expansion.Items[i], base64.StdEncoding.EncodeToString(picture)) {
			s.Errorf("the stored answer lacks picture %d", i)
		}
	}

	// The run after this one is at most two hours after the answer.
	s.pruneAfter(2*time.Hour - 15*time.Minute)
	if left := s.objects(store.ResultsPrefix); len(left) != 0 {
		s.Errorf("still stored: %q", left)
	}
}

// noise is a grey PNG that does not compress.
func noise(seed byte, width, height int) []byte {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(picture.Pix)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture)
	return encoded.Bytes()
}
