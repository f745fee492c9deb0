package embedded_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/attache/attache/internal/e2e"
	"github.com/attache/attache/internal/servetest"
	"github.com/attache/attache/pkg/wire"
)

// persistent repeats a request for as long as the server is down. Any 5xx fails
// the test.
type persistent struct{ e2e.Caller }

func (c persistent) fetch(method, url string, headers map[string]string, body []byte) e2e.Answer {
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(20 * time.Millisecond) {
		answer, err := e2e.TryFetch(c.T, method, url, headers, body)
		if err == nil && answer.Status != http.StatusConflict {
			if answer.Status >= 500 {
				c.T.Errorf("%s %.60s: status %d: %s", method, url, answer.Status, answer.Body)
			}
			return answer
		}
	}
	c.T.Fatalf("%s %.60s: no answer within a minute", method, url)
	return e2e.Answer{}
}

func (c persistent) post(path string, body any) e2e.Answer {
	data, _ := json.Marshal(body)
	return c.fetch("POST", c.URL+path, map[string]string{"Authorization": "Bearer " + c.Credential, wire.UserHeader: c.User}, data)
}

func (c persistent) uploadAndExpand(content string) (id string) {
	req := wire.CreateRequest{Name: "a.txt", Size: int64(len(content)), RequestID: rand.Text()}
	record := e2e.Decode[wire.Attachment](c.post("/v1/attachments", req), http.StatusCreated)
	if put := c.fetch("PUT", record.Upload.URL, record.Upload.Headers, []byte(content)); put.Status != http.StatusPreconditionFailed {
		put.Want(http.StatusOK)
	}
	item := e2e.Decode[wire.Expansion](c.post("/v1/expand", e2e.Request(record.ID)), http.StatusOK).Items[0]
	if !strings.Contains(e2e.Open(c.T, item).Text, content) {
		c.T.Errorf("%s goes as %s (%s), without its text", record.ID, item.As, item.Reason)
	}
	return record.ID
}

func TestNothingAcknowledgedIsLostToSIGKILL(t *testing.T) {
	const clients, files, kills = 32, 2000, 10
	server := servetest.Start(t, servetest.Options{})
	// Few users and some repeated content, so that clients compete for records.
	var users [4]e2e.Caller
	for i := range users {
		users[i] = target(server).NewUser(t)
	}
	content := func(n int) string { return strings.Repeat(fmt.Sprintf("file %d\n", n/8*8+n%4), 1+n/8*7) }

	var (
		ids   [files]string
		next  atomic.Int64
		group sync.WaitGroup
	)
	for range clients {
		group.Go(func() {
			for n := int(next.Add(1)) - 1; n < files && !t.Failed(); n = int(next.Add(1)) - 1 {
				ids[n] = persistent{users[n%len(users)]}.uploadAndExpand(content(n))
			}
		})
	}
	for kill := 1; kill <= kills; kill++ {
		for int(next.Load()) < kill*files/(kills+1) && !t.Failed() {
			time.Sleep(time.Millisecond)
		}
		server.Kill()
		server = servetest.Start(t, servetest.Options{Addr: server.Addr(), Dir: server.Dir})
	}
	group.Wait()

	for n := 0; n < files && !t.Failed(); n++ {
		record := users[n%len(users)].Wait(ids[n])
		if record.Status != wire.Ready || string(e2e.Fetch(t, "GET", record.DownloadURL, nil, nil).Body) != content(n) {
			t.Errorf("file %d is %s, or does not have its bytes", n, record.Status)
		}
	}
}
