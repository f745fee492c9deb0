// Package chattest plays the browser and the model for an example backend.
package chattest

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

const lastLine = "the door code is 4711"

// Model answers if the messages hold the file's last line. If they do not, it
// gives the arguments with which to read it, for the id that they name.
func Model(messages string) (text string, read map[string]any) {
	if strings.Contains(messages, lastLine) {
		return "4711", nil
	}
	return "", map[string]any{"id": regexp.MustCompile(`att_[\w-]+`).FindString(messages), "find": "door"}
}

// Run uploads a long file with a token from the backend, and asks about its end
// in two turns. Only the first names the file.
func Run(t *testing.T, attacheURL, backendURL string) {
	var token wire.Token
	post(t, backendURL+"/token", struct{}{}, &token)
	browser, err := client.New(client.Config{URL: attacheURL, Token: func(context.Context) (string, error) { return token.Token, nil }})
	if err != nil {
		t.Fatal(err)
	}
	file, err := browser.Upload(t.Context(), "log.txt", strings.NewReader(strings.Repeat("nothing\n", 3000)+lastLine), client.UploadOptions{})
	if err != nil {
		t.Fatal(err)
	}

	for _, attachments := range [][]string{{file.ID}, {}} {
		var answer struct {
			Reply string
			Files []wire.Delivery
		}
		post(t, backendURL+"/chat", map[string]any{"conversation": "c", "text": "What is the code?", "attachments": attachments}, &answer)
		if answer.Reply != "4711" || len(answer.Files) != 2 || answer.Files[0].As != wire.AsPreview || answer.Files[1].As != wire.AsText {
			t.Errorf("got %+v", answer)
		}
	}
}

func post(t *testing.T, url string, in, out any) {
	t.Helper()
	body, _ := json.Marshal(in)
	resp, err := http.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if err := json.NewDecoder(resp.Body).Decode(out); err != nil {
		t.Fatalf("%s: %s, %v", url, resp.Status, err)
	}
}
