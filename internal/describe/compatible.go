package describe

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media"
)

// askCompatible speaks OpenAI's Chat Completions. It sets no limit on tokens,
// since servers disagree on that field's name.
func (m *Model) askCompatible(ctx context.Context, picture media.Image) (answer, error) {
	type object = map[string]any
	body, err := json.Marshal(object{"model": m.name, "messages": []object{{"role": "user", "content": []object{
		{"type": "image_url", "image_url": object{"url": "data:" + picture.MIME + ";base64," + base64.StdEncoding.EncodeToString(picture.Data)}},
		{"type": "text", "text": prompt},
	}}}})
	if err != nil {
		return answer{}, err
	}
	response, err := m.post(ctx, body)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return answer{}, fmt.Errorf("it answers with status %d", response.StatusCode)
	}
	var completion struct {
		Choices []struct {
			Message      struct{ Content string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.NewDecoder(io.LimitReader(response.Body, 4<<20)).Decode(&completion) != nil || len(completion.Choices) == 0 {
		return answer{}, errors.New("its answer is not a chat completion")
	}
	choice := completion.Choices[0]
	// Servers have several names for an answer that is complete.
	complete := slices.Contains([]string{"", "stop", "eos", "eos_token", "stop_sequence"}, choice.FinishReason)
	return answer{choice.Message.Content, !complete}, nil
}

// post takes a base URL, such as one that ends in /v1, as well as the full one.
func (m *Model) post(ctx context.Context, body []byte) (*http.Response, error) {
	const path = "/chat/completions"
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.URL.Path = strings.TrimSuffix(strings.TrimRight(req.URL.Path, "/"), path) + path
	req.Header.Set("Content-Type", "application/json")
	if m.access.Key != nil {
		key, err := m.access.Key(ctx)
		if err != nil {
			return nil, err
		}
		req.Header.Set("Authorization", "Bearer "+key)
	}
	// The picture goes to the server that the operator named, and to no other.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // without the address, whose query may hold a key
	}
	return response, err
}
