package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

const (
	apiKey = "a-key-that-guards-nothing"
	user   = "bench"
	model  = "anthropic/claude-sonnet-4-6"
	// parallelFetches is as many as the service itself makes.
	parallelFetches = 16
)

// server is a running `attache serve`, on a data folder of its own.
type server struct {
	*client.Client
	url  string
	cmd  *exec.Cmd
	http *http.Client
}

func (b *bench) serve(env ...string) *server {
	cmd := b.command(b.attache, "serve", "--addr", "127.0.0.1:0", "--data", must(os.MkdirTemp(b.scratch, "data")))
	cmd.Env = append(append(cmd.Env, "ATTACHE_API_KEY="+apiKey, "ATTACHE_UNSENT_FILES=10000", "ATTACHE_ENGINES=none"), env...)
	greeting := bufio.NewReader(must(cmd.StdoutPipe()))
	check(cmd.Start())
	first := strings.Fields(must(greeting.ReadString('\n')))
	url := first[len(first)-1]
	c := must(client.New(client.Config{URL: url, APIKey: apiKey}))
	return &server{c.For(user), url, cmd, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: parallelFetches}}}
}

// settled is a server that has finished what it does in the background at its
// start, as it has once it can render a page.
func (b *bench) settled() *server {
	s := b.serve()
	s.firstPage()
	return s
}

func (s *server) stop() {
	check(s.cmd.Process.Signal(syscall.SIGTERM))
	check(s.cmd.Wait())
}

// history uploads n files, and refers to each in a turn of its own.
func (s *server) history(n int, file func(i int) []byte) []wire.Ref {
	refs := make([]wire.Ref, n)
	var group errgroup.Group
	group.SetLimit(8)
	for i := range refs {
		group.Go(func() error {
			record, err := s.Upload(context.Background(), fmt.Sprint("file-", i), bytes.NewReader(file(i)), client.UploadOptions{})
			refs[i] = wire.Ref{ID: record.ID, Turn: 2 * i}
			return err
		})
	}
	check(group.Wait())
	return refs
}

// expandCall returns a function that makes the call and reads its answer. It
// bypasses the client, whose parsing and caching are not what is measured.
func (s *server) expandCall(refs []wire.Ref, delivery string) func() []byte {
	// The limits are lifted, so that no file shrinks to a note.
	limits := &wire.Limits{ContextTokens: new(int(1e9)), RequestBytes: new(int64(1e9)), Images: new(wire.MaxRefs), Documents: new(wire.MaxRefs), Pages: new(int(1e6))}
	body := must(json.Marshal(wire.ExpandRequest{Model: model, Conversation: "c", Refs: refs, Limits: limits, Delivery: delivery}))
	header := http.Header{"Authorization": {"Bearer " + apiKey}, "Attache-User": {user}}
	return func() []byte {
		answer := s.send(http.MethodPost, s.url+"/v1/expand", header, body)
		if !bytes.HasPrefix(answer, []byte(`{"result_url"`)) {
			return answer
		}
		var stored wire.StoredExpansion
		check(json.Unmarshal(answer, &stored))
		return s.send(http.MethodGet, stored.ResultURL, nil, nil)
	}
}

func (s *server) send(method, url string, header http.Header, body []byte) []byte {
	request := must(http.NewRequest(method, url, bytes.NewReader(body)))
	maps.Copy(request.Header, header)
	response, err := s.http.Do(request)
	check(err)
	defer response.Body.Close()
	answer := bytes.NewBuffer(make([]byte, 0, max(response.ContentLength, 0)+bytes.MinRead))
	must(io.Copy(answer, response.Body))
	// A slow machine may need longer than the service holds a call.
	if response.StatusCode == http.StatusConflict && bytes.Contains(answer.Bytes(), []byte(wire.CodeNotReady)) {
		time.Sleep(time.Duration(must(strconv.Atoi(response.Header.Get("Retry-After")))) * time.Second)
		return s.send(method, url, header, body)
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		panic(fmt.Sprintf("%s: %s: %s", method, response.Status, answer))
	}
	return answer.Bytes()
}

// whole parses an answer, and insists that no file was left out of it.
func whole(answer []byte) (expansion wire.Expansion) {
	check(json.Unmarshal(answer, &expansion))
	for _, item := range expansion.Items {
		if item.As == wire.AsNote {
			panic("a file became a note: " + item.Reason)
		}
	}
	return expansion
}
