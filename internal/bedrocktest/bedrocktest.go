// Package bedrocktest is a loopback server for tests that speaks Bedrock's
// Converse and ConverseStream protocols to the real SDK.
package bedrocktest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
)

// Request is a call as it arrived.
type Request struct {
	ModelID    string
	Messages   []Message
	System     []json.RawMessage
	ToolConfig *struct {
		Tools      []json.RawMessage
		ToolChoice json.RawMessage
	}
}

// Message is one message of a Request.
type Message struct {
	Role    string            `json:"role"`
	Content []json.RawMessage `json:"content"`
}

// Reply is what the model says.
type Reply struct {
	Reasoning string
	Text      string
	// Read, if set, is the arguments of a call of read_attachment.
	Read map[string]any
	// Stop replaces the usual stop reason.
	Stop string
	// BreakOff ends a stream before its last event.
	BreakOff bool
	// Invalid, if set, is the message of a ValidationException.
	Invalid string
}

type object = map[string]any

// Server records the calls that it answers.
type Server struct {
	URL      string
	mu       sync.Mutex
	requests []Request
}

// Start serves until the test ends.
func Start(t testing.TB, model func(Request) Reply) *Server {
	s := &Server{}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /model/{id}/{call}", func(w http.ResponseWriter, r *http.Request) {
		request := Request{ModelID: r.PathValue("id")}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			t.Errorf("Bedrock got a bad request: %v", err)
		}
		s.mu.Lock()
		s.requests = append(s.requests, request)
		s.mu.Unlock()

		switch reply := model(request); {
		case reply.Invalid != "":
			w.Header().Set("X-Amzn-Errortype", "ValidationException")
			w.WriteHeader(http.StatusBadRequest)
			_ = json.NewEncoder(w).Encode(object{"message": reply.Invalid})
		case r.PathValue("call") == "converse-stream":
			reply.stream(w)
		default:
			reply.write(w)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Requests returns the calls so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Client returns an SDK client of this server, with dummy credentials.
func (s *Server) Client() *bedrockruntime.Client {
	return bedrockruntime.New(bedrockruntime.Options{
		Region: "us-east-1", BaseEndpoint: &s.URL, Credentials: credentials.NewStaticCredentialsProvider("dummy", "dummy", ""),
	})
}

func (r Reply) stopReason() string {
	switch {
	case r.Stop != "":
		return r.Stop
	case r.Read != nil:
		return "tool_use"
	}
	return "end_turn"
}

func (r Reply) write(w http.ResponseWriter) {
	var content []object
	if r.Reasoning != "" {
		content = append(content, object{"reasoningContent": object{"reasoningText": object{"text": r.Reasoning, "signature": "signed"}}})
	}
	if r.Text != "" {
		content = append(content, object{"text": r.Text})
	}
	if r.Read != nil {
		content = append(content, object{"toolUse": object{"toolUseId": "call-1", "name": "read_attachment", "input": r.Read}})
	}
	_ = json.NewEncoder(w).Encode(object{
		"output": object{"message": object{"role": "assistant", "content": content}}, "stopReason": r.stopReason(),
	})
}

func (r Reply) stream(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
	send := func(event string, payload object) {
		message := eventstream.Message{}
		message.Payload, _ = json.Marshal(payload)
		message.Headers.Set(":message-type", eventstream.StringValue("event"))
		message.Headers.Set(":event-type", eventstream.StringValue(event))
		message.Headers.Set(":content-type", eventstream.StringValue("application/json"))
		_ = eventstream.NewEncoder().Encode(w, message)
		w.(http.Flusher).Flush()
	}
	delta := func(block int, delta object) {
		send("contentBlockDelta", object{"contentBlockIndex": block, "delta": delta})
	}

	send("messageStart", object{"role": "assistant"})
	if r.Reasoning != "" {
		delta(0, object{"reasoningContent": object{"text": r.Reasoning}})
		delta(0, object{"reasoningContent": object{"signature": "signed"}})
	}
	for piece := range slices.Chunk([]rune(r.Text), 5) {
		delta(1, object{"text": string(piece)})
	}
	if r.Read != nil {
		send("contentBlockStart", object{"contentBlockIndex": 2, "start": object{"toolUse": object{"toolUseId": "call-1", "name": "read_attachment"}}})
		arguments, _ := json.Marshal(r.Read)
		for piece := range slices.Chunk([]rune(string(arguments)), 5) {
			delta(2, object{"toolUse": object{"input": string(piece)}})
		}
	}
	if !r.BreakOff {
		send("messageStop", object{"stopReason": r.stopReason()})
	}
}
