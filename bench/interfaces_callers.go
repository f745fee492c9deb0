package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

// trial is one run of a workload, and a line of input for a client's script.
type trial struct {
	User  string          `json:"user"`
	Path  string          `json:"path"`
	Model string          `json:"model"`
	Read  json.RawMessage `json:"read,omitempty"`
}

// trialResult says how long a trial took, and what the model got.
type trialResult struct {
	Wall  time.Duration
	Items []wire.Item
}

// caller uses the service through one of its interfaces.
type caller struct {
	name string
	run  func(trial) trialResult
}

// time acts for a new user, who has nothing prepared or cached. It insists that
// the work was done, since a note is quick.
func (c caller) time(t trial) time.Duration {
	t.User = rand.Text()
	r := c.run(t)
	for _, item := range r.Items {
		if item.As == wire.AsNote {
			panic(fmt.Sprintf("%s: %s %s became a note: %s", c.name, t.Path, t.Read, item.Reason))
		}
	}
	return r.Wall
}

// callers starts with plain HTTP. The command gets env, as the server did.
func (b *bench) callers(s *server, env []string) (callers []caller, stop func()) {
	callers = []caller{{"HTTP", s.overHTTP}, {"Go", s.overGo}}
	var scripts []*warmPeer
	add := func(name string, command ...string) {
		script := b.startWarm(command[0], append(command[1:], s.url, apiKey)...)
		scripts = append(scripts, script)
		callers = append(callers, caller{name, func(t trial) (r trialResult) {
			check(json.NewEncoder(script.jobs).Encode(t))
			check(script.answers.Decode(&r))
			return r
		}})
	}
	if installed("node") {
		add("JavaScript", "node", "bench/client.js")
	}
	if b.command(b.clientPython, "-c", "import httpx").Run() == nil {
		add("Python", "env", "PYTHONPATH=python/src", b.clientPython, "-B", "bench/client.py")
	} else {
		fmt.Fprintln(os.Stderr, "The Python client is left out: `make test-python` installs what it needs.")
	}
	return append(callers, caller{"Command", func(t trial) trialResult { return b.overCommand(t, env) }}), func() {
		for _, script := range scripts {
			script.stop()
		}
	}
}

func (b *bench) overCommand(t trial, env []string) (r trialResult) {
	cmd := b.command(b.attache, "expand", "--json", "--read-tool", "--model", t.Model, t.Path)
	if cmd.Env = append(cmd.Env, env...); t.Read != nil {
		cmd.Args = append(cmd.Args, "--read", string(t.Read))
	}
	var output []byte
	r.Wall = timed(func() { output = must(cmd.Output()) })().Wall
	check(json.Unmarshal(output, &r))
	return r
}

// carryOut makes the calls that client.js and client.py make too.
func (t trial) carryOut(upload func(name string) (id string), expand func(wire.ExpandRequest) []wire.Item) trialResult {
	start := time.Now()
	id := upload(filepath.Base(t.Path))
	request := wire.ExpandRequest{Model: t.Model, Conversation: "c", ReadTool: true, Refs: []wire.Ref{{ID: id}}}
	items := expand(request)
	if t.Read != nil {
		read := client.ReadRef(2, t.Read)
		read.ID, start = id, time.Now()
		request.Refs = append(request.Refs, read)
		items = expand(request)
	}
	return trialResult{time.Since(start), items}
}

func (s *server) overGo(t trial) trialResult {
	ctx, c := context.Background(), s.For(t.User)
	return t.carryOut(func(name string) string {
		file := must(os.Open(t.Path))
		defer file.Close()
		return must(c.Upload(ctx, name, file, client.UploadOptions{})).ID
	}, func(request wire.ExpandRequest) []wire.Item { return must(c.Expand(ctx, request)).Items })
}

// overHTTP makes the fewest calls that will do: expand waits for the file.
func (s *server) overHTTP(t trial) trialResult {
	header := http.Header{"Authorization": {"Bearer " + apiKey}, "Attache-User": {t.User}}
	post := func(path string, request, answer any) {
		check(json.Unmarshal(s.send(http.MethodPost, s.url+path, header, must(json.Marshal(request))), answer))
	}
	return t.carryOut(func(name string) string {
		data := must(os.ReadFile(t.Path))
		var record wire.Attachment
		post("/v1/attachments", wire.CreateRequest{Name: name, Size: int64(len(data))}, &record)
		s.put(record, data)
		return record.ID
	}, func(request wire.ExpandRequest) []wire.Item {
		var answer wire.Expansion
		post("/v1/expand", request, &answer)
		return answer.Items
	})
}

// put sends the bytes of a file that has been announced.
func (s *server) put(record wire.Attachment, data []byte) {
	header := http.Header{}
	for name, value := range record.Upload.Headers {
		header.Set(name, value)
	}
	s.send(record.Upload.Method, record.Upload.URL, header, data)
}
