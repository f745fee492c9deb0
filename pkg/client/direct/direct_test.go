package direct_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/attache/attache/internal/servetest"
	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/client/direct"
	"github.com/attache/attache/pkg/wire"
)

// invokeAPI speaks Lambda's Invoke protocol. Its function crashes once, and then
// gives the real server's answer, error or not, as an ordinary result.
func invokeAPI(t *testing.T, url, apiKey string) *lambda.Client {
	var crashed atomic.Bool
	mux := http.NewServeMux()
	mux.HandleFunc("POST /2015-03-31/functions/expand/invocations", func(w http.ResponseWriter, r *http.Request) {
		if !crashed.Swap(true) {
			w.Header().Set("X-Amz-Function-Error", "Unhandled")
			_, _ = io.WriteString(w, `{"errorMessage":"Task timed out"}`)
			return
		}
		var event struct {
			wire.ExpandRequest
			User string
		}
		_ = json.NewDecoder(r.Body).Decode(&event)
		body, _ := json.Marshal(event.ExpandRequest)
		req, _ := http.NewRequest(http.MethodPost, url+"/v1/expand", bytes.NewReader(body))
		req.Header = http.Header{"Authorization": {"Bearer " + apiKey}, wire.UserHeader: {event.User}, "Content-Type": {"application/json"}}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Error(err)
			return
		}
		defer resp.Body.Close()
		_, _ = io.Copy(w, resp.Body)
	})
	api := httptest.NewServer(mux)
	t.Cleanup(api.Close)
	return lambda.New(lambda.Options{
		Region: "us-east-1", BaseEndpoint: &api.URL, Credentials: credentials.NewStaticCredentialsProvider("dummy", "dummy", ""),
	})
}

func TestExpandByInvocation(t *testing.T) {
	server := servetest.Start(t, servetest.Options{})
	overHTTP, _ := client.New(client.Config{URL: server.URL, APIKey: server.APIKey})
	text := strings.Repeat("a line of text. ", 2000)
	file, err := overHTTP.For("alice").Upload(t.Context(), "a.txt", strings.NewReader(text), client.UploadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	files, err := client.New(client.Config{Invoke: direct.Invoker(invokeAPI(t, server.URL, server.APIKey), "expand")})
	if err != nil {
		t.Fatal(err)
	}

	req := wire.ExpandRequest{Model: "anthropic/claude-sonnet-4-6", Conversation: "c", Refs: []wire.Ref{{ID: file.ID}}}
	for user, sees := range map[string]bool{"alice": true, "bob": false} {
		expansion, err := files.For(user).Expand(t.Context(), req)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(expansion.Items[0].Parts[0]), text) != sees {
			t.Errorf("%s got %+v", user, expansion.Items[0].Delivery)
		}
	}

	req.Model = "nowhere/model"
	_, err = files.For("alice").Expand(t.Context(), req)
	if problem, ok := errors.AsType[*wire.Problem](err); !ok || problem.Code != wire.CodeInvalidRequest {
		t.Errorf("got %v", err)
	}
	if _, err := files.For("alice").Get(t.Context(), file.ID); err == nil || !strings.Contains(err.Error(), "URL") {
		t.Errorf("a call that needs HTTP gave %v", err)
	}
}
