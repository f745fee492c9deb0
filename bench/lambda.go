package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"time"
)

func (b *bench) coldStart() {
	const rounds = 101
	table("Cold start", fmt.Sprintf(`What Lambda reports as Init Duration: wall time from starting a function's binary until it asks a local runtime API for its first event.
		The minimal handler loads the AWS configuration and makes an S3 and a DynamoDB client. All are built as for deployment.
		Fetching the zip, which only Lambda can show, is not included.
		The upload function builds a route when it is first called. So the last time runs on until the function has refused a first call for want of a key.
		Medians of %d starts.`, rounds),
		"Function", "Binary, beside the minimal one", "Function / minimal", "Target", "With a first call")
	dir := b.path("functions") + "/"
	build := exec.Command("go", "build", "-tags=lambda.norpc", "-ldflags=-s -w", "-o", dir, "./functions/...", "./bench/minimal")
	build.Stderr = os.Stderr
	check(build.Run())
	size := func(name string) string { return megabytes(must(os.Stat(dir + name)).Size()) }
	firstPaths := map[string]string{"upload": "/v1/attachments", "expand": "/v1/expand"}
	for _, name := range []string{"upload", "expand", "prune", "process"} {
		runs := []contender{b.startFunction(dir+name, ""), b.startFunction(dir+"minimal", "")}
		if path := firstPaths[name]; path != "" {
			runs = append(runs, b.startFunction(dir+name, `{"rawPath": "`+path+`", "requestContext": {"http": {"method": "POST"}}}`))
		}
		c, judged, withCall := race(rounds, runs...), "", ""
		if name != "process" {
			judged = within(ratio(c[0].Wall, c[1].Wall), 1.3)
		}
		if len(c) > 2 {
			withCall = millis(c[2].Wall)
		}
		row(name, size(name)+" / "+size("minimal"), versus(c[0].Wall, c[1].Wall), judged, withCall)
	}
}

// startFunction times a function until it asks for its first event or, if there
// is an event to give it, until it has refused that.
func (b *bench) startFunction(binary, event string) contender {
	return func() cost {
		type request struct {
			at   time.Time
			body string
		}
		last := make(chan request, 1)
		runtimeAPI := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if event != "" && r.Method == http.MethodGet {
				w.Header().Set("Lambda-Runtime-Aws-Request-Id", "1")
				w.Header().Set("Lambda-Runtime-Deadline-Ms", fmt.Sprint(time.Now().Add(time.Minute).UnixMilli()))
				must(io.WriteString(w, event))
				return
			}
			last <- request{time.Now(), string(must(io.ReadAll(r.Body)))}
			<-r.Context().Done()
		}))
		defer runtimeAPI.Close()
		cmd := b.command(binary)
		cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
		cmd.Env = append(cmd.Env, "AWS_LAMBDA_RUNTIME_API="+runtimeAPI.Listener.Addr().String())
		for _, resource := range []string{"DEPLOYMENT", "TABLE", "BUCKET", "API_KEY_SECRET", "PROCESS_FUNCTION", "FAILURE_QUEUE"} {
			cmd.Env = append(cmd.Env, "ATTACHE_"+resource+"=unused")
		}

		started := time.Now()
		check(cmd.Start())
		defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
		select {
		case r := <-last:
			if event != "" && !strings.Contains(r.body, `"statusCode":401`) {
				panic(binary + " answered " + r.body)
			}
			return cost{Wall: r.at.Sub(started)}
		case <-time.After(10 * time.Second):
			panic(binary + " never got that far")
		}
	}
}
