// Package e2e tests a running service through HTTP alone, so that the embedded
// server and the Lambda functions are held to the same behaviour.
package e2e

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/attache/attache/pkg/wire"
)

// Target is a service with the default settings.
type Target struct {
	URL, APIKey string
}

// Caller makes calls with one credential, and fails its test if it cannot.
type Caller struct {
	T testing.TB
	// URL is the service's.
	URL string
	// Credential and User are left out of a request if they are empty.
	Credential, User string
}

// NewUser returns a backend that acts for a user who has nothing.
func (target Target) NewUser(t testing.TB) Caller {
	return Caller{t, target.URL, target.APIKey, "user-" + rand.Text()}
}

// Browser returns a caller who holds a token of this user's.
func (c Caller) Browser(req wire.TokenRequest) Caller {
	c.T.Helper()
	return Caller{T: c.T, URL: c.URL, Credential: Decode[wire.Token](c.Call("POST", "/v1/tokens", req), http.StatusOK).Token}
}

// Answer is an HTTP response.
type Answer struct {
	t      testing.TB
	Status int
	Header http.Header
	Body   []byte
}

// Call sends body as it is if it is a string, and else as JSON.
func (c Caller) Call(method, path string, body any) Answer {
	c.T.Helper()
	var data []byte
	if text, ok := body.(string); ok {
		data = []byte(text)
	} else if body != nil {
		var err error
		if data, err = json.Marshal(body); err != nil {
			c.T.Fatal(err)
		}
	}
	headers := map[string]string{"Content-Type": "application/json", wire.UserHeader: c.User}
	if c.Credential != "" {
		headers["Authorization"] = "Bearer " + c.Credential
	}
	return Fetch(c.T, method, c.URL+path, headers, data)
}

// Fetch makes any request.
func Fetch(t testing.TB, method, url string, headers map[string]string, body []byte) Answer {
	t.Helper()
	answer, err := TryFetch(t, method, url, headers, body)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// TryFetch is Fetch for a server that may be down.
func TryFetch(t testing.TB, method, url string, headers map[string]string, body []byte) (Answer, error) {
	request, err := http.NewRequestWithContext(t.Context(), method, url, bytes.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	for name, value := range headers {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return Answer{t, response.StatusCode, response.Header, data}, err
}

// Want fails the test unless the answer has the status.
func (a Answer) Want(status int) Answer {
	a.t.Helper()
	if a.Status != status {
		a.t.Fatalf("status %d, want %d: %.500s", a.Status, status, a.Body)
	}
	return a
}

// Problem fails the test unless the answer is this problem.
func (a Answer) Problem(status int, code string) wire.Problem {
	a.t.Helper()
	p := Decode[wire.Problem](a, status)
	if p.Code != code || p.Status != status || a.Header.Get("Content-Type") != "application/problem+json" {
		a.t.Fatalf("got %s %s, want a problem with code %s", a.Header.Get("Content-Type"), a.Body, code)
	}
	return p
}

// Decode returns the JSON of an answer, which must have the status.
func Decode[T any](a Answer, status int) (value T) {
	a.t.Helper()
	if err := json.Unmarshal(a.Want(status).Body, &value); err != nil {
		a.t.Fatalf("%v: %.500s", err, a.Body)
	}
	return value
}

// Create announces a file.
func (c Caller) Create(req wire.CreateRequest) wire.Attachment {
	c.T.Helper()
	return Decode[wire.Attachment](c.Call("POST", "/v1/attachments", req), http.StatusCreated)
}

// Put sends a file's bytes.
func (c Caller) Put(record wire.Attachment, data []byte) Answer {
	c.T.Helper()
	return Fetch(c.T, record.Upload.Method, record.Upload.URL, record.Upload.Headers, data)
}

// Get asks for a record.
func (c Caller) Get(id string) Answer {
	c.T.Helper()
	return c.Call("GET", "/v1/attachments/"+id, nil)
}

// Wait returns a record once it is no longer pending.
func (c Caller) Wait(id string) wire.Attachment {
	c.T.Helper()
	for range 5 {
		if record := Decode[wire.Attachment](c.Get(id+"?wait=20"), http.StatusOK); record.Status != wire.Pending {
			return record
		}
	}
	c.T.Fatalf("%s stays pending", id)
	return wire.Attachment{}
}

// Send takes a file all the way to ready or rejected.
func (c Caller) Send(req wire.CreateRequest, data []byte) wire.Attachment {
	c.T.Helper()
	req.Size = int64(len(data))
	record := c.Create(req)
	if record.Upload != nil {
		c.Put(record, data).Want(http.StatusOK)
	}
	return c.Wait(record.ID)
}

// Upload sends a file that must become ready.
func (c Caller) Upload(name string, data []byte) wire.Attachment {
	c.T.Helper()
	record := c.Send(wire.CreateRequest{Name: name}, data)
	if record.Status != wire.Ready {
		c.T.Fatalf("%s is %s: %+v", name, record.Status, record.Error)
	}
	return record
}

// Attach holds files for a conversation.
func (c Caller) Attach(conversation, message string, ids ...string) Answer {
	c.T.Helper()
	return c.Call("POST", fmt.Sprintf("/v1/conversations/%s/attachments", conversation), wire.AttachRequest{IDs: ids, Message: message})
}

// Claude is a model that takes images and PDFs.
const Claude = "anthropic/claude-sonnet-4-6"

// Request asks for one file in each turn, for Claude in conversation "chat".
func Request(ids ...string) wire.ExpandRequest {
	req := wire.ExpandRequest{Model: Claude, Conversation: "chat", Refs: []wire.Ref{}}
	for turn, id := range ids {
		req.Refs = append(req.Refs, wire.Ref{ID: id, Turn: 2 * turn})
	}
	return req
}

// Expand makes a call that must succeed. It waits out not_ready, and follows
// result_url.
func (c Caller) Expand(req wire.ExpandRequest) wire.Expansion {
	c.T.Helper()
	answer := c.Call("POST", "/v1/expand", req)
	for tries := 0; answer.Status == http.StatusConflict && tries < 5; tries++ {
		answer = c.Call("POST", "/v1/expand", req)
	}
	if url := Decode[wire.StoredExpansion](answer, http.StatusOK).ResultURL; url != "" {
		answer = Fetch(c.T, "GET", url, nil, nil)
	}
	return Decode[wire.Expansion](answer, http.StatusOK)
}
