package probe_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/attache/attache/internal/probe"
	"github.com/attache/attache/pkg/policy/profile"
)

const key = "a-secret-key"

// run probes a loopback server, and returns the rule as the profiles setting takes it.
func run(t *testing.T, model, rules string, serve http.HandlerFunc) (string, error) {
	t.Helper()
	catalogue, err := profile.Load(rules)
	if err != nil {
		t.Fatal(err)
	}
	target, err := catalogue.Target(model, nil, "")
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(serve)
	defer server.Close()
	sent := 0
	p := probe.Probe{Target: target, Endpoint: probe.Endpoint{URL: server.URL, Key: key}, MaxTokens: 16000, Report: func(probe.Result) { sent++ }}
	announced, _ := p.Cost()
	rule, err := p.Run(t.Context())
	if sent > announced {
		t.Errorf("%d requests were announced, and %d sent", announced, sent)
	}
	if rule == nil {
		return "", err
	}
	list, _ := json.Marshal([]any{rule})
	return string(list), err
}

// stingy drops PDFs and long text silently, parses ChatML, and refuses a third
// image or a body of over a megabyte.
func stingy(path, header, usage string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		body := string(data)
		images := strings.Count(body, "iVBORw0KGgo")
		switch {
		case r.URL.EscapedPath() != path || !strings.HasSuffix(r.Header.Get(header), key) || !json.Valid(data):
			http.NotFound(w, r)
		case images > 2 || len(body) > 1_000_000:
			http.Error(w, "too much", http.StatusBadRequest)
		default:
			fmt.Fprintf(w, usage, 9+80*images+min(strings.Count(body, " the"), 5000)+strings.Count(body, "im_end"))
		}
	}
}

func TestTheRuleCorrectsWhatDidNotHold(t *testing.T) {
	for model, serve := range map[string]http.HandlerFunc{
		"anthropic/claude-haiku-4-5":   stingy("/messages", "X-Api-Key", `{"usage":{"input_tokens":%d}}`),
		"vertex/claude-sonnet-4-6":     stingy("/models/claude-sonnet-4-6:rawPredict", "Authorization", `{"usage":{"input_tokens":%d}}`),
		"bedrock/amazon.nova-pro-v1:0": stingy("/model/amazon.nova-pro-v1:0/converse", "Authorization", `{"usage":{"inputTokens":%d}}`),
		"openai/gpt-5.4":               stingy("/responses", "Authorization", `{"usage":{"input_tokens":%d}}`),
		"gemini/gemini-3.7-flash":      stingy("/models/gemini-3.7-flash:generateContent", "X-Goog-Api-Key", `{"usageMetadata":{"promptTokenCount":%d}}`),
		"openrouter/openai/gpt-5.4":    stingy("/chat/completions", "Authorization", `{"usage":{"prompt_tokens":%d}}`),
	} {
		rule, err := run(t, model, "", serve)
		for _, want := range []string{`"context_tokens":4000`, `"control_tokens":true`, `"pdf":false`, `"image_bytes":`, `"images":`} {
			if err != nil || !strings.Contains(rule, want) {
				t.Errorf("%s: %s lacks %s: %v", model, rule, want, err)
			}
		}
		if again, err := run(t, model, rule, serve); again != "" || err != nil {
			t.Errorf("%s with %s still needs %s: %v", model, rule, again, err)
		}
	}
}

func TestOnlyA500ThatRepeatsIsAFinding(t *testing.T) {
	serve := stingy("/messages", "X-Api-Key", `{"usage":{"input_tokens":%d}}`)
	for failures, wantBlind := range map[int]bool{1: false, 100: true} {
		rule, err := run(t, "anthropic/claude-haiku-4-5", "", func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if failures > 0 && bytes.Contains(body, []byte("image/png")) {
				failures--
				http.Error(w, "oops", http.StatusInternalServerError)
				return
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			serve(w, r)
		})
		if err != nil || strings.Contains(rule, `"vision":false`) != wantBlind {
			t.Errorf("got %s and %v, want no vision: %v", rule, err, wantBlind)
		}
	}
}

func TestAFaultOfTheCallIsNoFinding(t *testing.T) {
	for want, serve := range map[string]http.HandlerFunc{
		"401 (the key) is wrong": func(w http.ResponseWriter, _ *http.Request) { http.Error(w, key+" is wrong", http.StatusUnauthorized) },
		"even a line of text":    func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no such model", http.StatusBadRequest) },
		"no count of tokens":     func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"307": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/other", http.StatusTemporaryRedirect)
		},
	} {
		if rule, err := run(t, "vllm/m", "", serve); rule != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q and %v, want %q", rule, err, want)
		}
	}
}
