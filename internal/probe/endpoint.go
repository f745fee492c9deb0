package probe

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/wire"
)

// replyTokens is the least that OpenAI's Responses API allows.
const replyTokens = 16

// Endpoint is where a model is called.
type Endpoint struct {
	// URL is the start of the API's paths, as an SDK's base URL is.
	URL string
	Key string
}

// PublicURL gives "" for a host whose address depends on who runs it, or where.
func PublicURL(host string) string {
	return map[string]string{
		"anthropic":  "https://api.anthropic.com/v1",
		"openai":     "https://api.openai.com/v1",
		"gemini":     "https://generativelanguage.googleapis.com/v1beta",
		"openrouter": "https://openrouter.ai/api/v1",
		"vercel":     "https://ai-gateway.vercel.sh/v1",
		"groq":       "https://api.groq.com/openai/v1",
		"xai":        "https://api.x.ai/v1",
		"mistral":    "https://api.mistral.ai/v1",
		"deepseek":   "https://api.deepseek.com/v1",
		"together":   "https://api.together.xyz/v1",
		"fireworks":  "https://api.fireworks.ai/inference/v1",
	}[host]
}

type object = map[string]any

// envelope puts messages in a request for the shortest reply.
func envelope(t profile.Target, messages []json.RawMessage, contextTokens int64) (path string, body object) {
	id := modelID(t)
	switch {
	case t.Format == wire.Anthropic && t.Host == "vertex":
		return "/models/" + url.PathEscape(id) + ":rawPredict", object{"anthropic_version": "vertex-2023-10-16", "messages": messages, "max_tokens": replyTokens}
	case t.Format == wire.Anthropic:
		return "/messages", object{"model": id, "messages": messages, "max_tokens": replyTokens}
	case t.Format == wire.BedrockConverse:
		return "/model/" + url.PathEscape(id) + "/converse", object{"messages": messages, "inferenceConfig": object{"maxTokens": replyTokens}}
	case t.Format == wire.OpenAIResponses:
		return "/responses", object{"model": id, "input": messages, "max_output_tokens": replyTokens, "store": false}
	case t.Format == wire.Gemini:
		return "/models/" + url.PathEscape(strings.TrimPrefix(id, "models/")) + ":generateContent", object{"contents": messages, "generationConfig": object{"maxOutputTokens": replyTokens}}
	case t.Format == wire.Ollama:
		return "/api/chat", object{
			"model": id, "messages": messages, "stream": false, "truncate": false,
			"options": object{"num_predict": replyTokens, "num_ctx": contextTokens},
		}
	case t.Host == "openai" || t.Host == "azure":
		return "/chat/completions", object{"model": id, "messages": messages, "max_completion_tokens": replyTokens}
	}
	return "/chat/completions", object{"model": id, "messages": messages, "max_tokens": replyTokens}
}

func modelID(t profile.Target) string {
	_, id, _ := strings.Cut(strings.TrimSpace(t.Name), "/")
	return id
}

func (e Endpoint) authorize(h http.Header, t profile.Target) {
	if t.Format == wire.Anthropic {
		h.Set("Anthropic-Version", "2023-06-01")
	}
	switch {
	case e.Key == "":
	case t.Host == "gemini" && t.Format == wire.Gemini:
		h.Set("X-Goog-Api-Key", e.Key)
	case t.Host != "vertex" && t.Format == wire.Anthropic:
		h.Set("X-Api-Key", e.Key)
	default:
		h.Set("Authorization", "Bearer "+e.Key)
	}
}

// reply is a server's count of a request's tokens, or else why it refused.
type reply struct {
	tokens  int64
	refusal string
	// doubtful marks a refusal with the status 500, which a brief outage gives too.
	doubtful bool
}

// post returns an error for a failure that is unrelated to the request's content, such as a wrong key.
func (e Endpoint) post(ctx context.Context, t profile.Target, path string, body object) (reply, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return reply{}, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimRight(e.URL, "/")+path, bytes.NewReader(data))
	if err != nil {
		return reply{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	e.authorize(req.Header, t)
	// A redirect would take the key elsewhere. A local model may first have to load.
	client := http.Client{Timeout: 10 * time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	res, err := client.Do(req)
	if err != nil {
		return reply{}, err
	}
	defer res.Body.Close()
	if data, err = io.ReadAll(io.LimitReader(res.Body, 1<<20)); err != nil {
		return reply{}, err
	}
	said := strings.Join(strings.Fields(string(data)), " ")
	if e.Key != "" {
		said = strings.ReplaceAll(said, e.Key, "(the key)")
	}
	said = fmt.Sprintf("%d %.200s", res.StatusCode, said)
	switch res.StatusCode {
	case http.StatusOK:
		return countOf(data, said)
	// Ollama and llama.cpp answer 500 to content that they cannot take.
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return reply{refusal: said, doubtful: res.StatusCode == http.StatusInternalServerError}, nil
	}
	return reply{}, fmt.Errorf("the server answered %s", said)
}

// countOf reads the input tokens from an answer in any format.
func countOf(data []byte, said string) (reply, error) {
	var answer struct {
		Usage struct {
			Prompt      int64 `json:"prompt_tokens"`
			Input       int64 `json:"input_tokens"`
			InputTokens int64
		}
		UsageMetadata struct{ PromptTokenCount int64 }
		Evaluated     int64 `json:"prompt_eval_count"`
	}
	_ = json.Unmarshal(data, &answer) // any other body leaves the counts at zero
	tokens := cmp.Or(answer.Usage.Prompt, answer.Usage.Input, answer.Usage.InputTokens, answer.UsageMetadata.PromptTokenCount, answer.Evaluated)
	if tokens == 0 {
		return reply{}, fmt.Errorf("the answer has no count of tokens, and only that count shows what the model got: %s", said)
	}
	return reply{tokens: tokens}, nil
}
