package client_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

// slowFile is a service that holds each call for a while, until its file is ready.
type slowFile struct {
	holds time.Duration
	ready time.Time
	calls int
}

func (s *slowFile) RoundTrip(*http.Request) (*http.Response, error) {
	s.calls++
	time.Sleep(min(s.holds, time.Until(s.ready)))
	status, answer := wire.Ready, httptest.NewRecorder()
	if time.Now().Before(s.ready) {
		status = wire.Pending
	}
	fmt.Fprintf(answer, `{"status":%q}`, status)
	return answer.Result(), nil
}

func TestWaitPausesOnlyIfTheServiceDoesNotHoldTheCall(t *testing.T) {
	const preparing = 6100 * time.Millisecond
	for _, holds := range []time.Duration{2 * time.Second, 0} {
		synctest.Test(t, func(t *testing.T) {
			service := &slowFile{holds: holds, ready: time.Now().Add(preparing)}
			c, err := client.New(client.Config{URL: "http://127.0.0.1", APIKey: "key", HTTPClient: &http.Client{Transport: service}})
			if err == nil {
				_, err = c.Wait(t.Context(), "att_1")
			}
			late := time.Since(service.ready)
			if err != nil || holds > 0 && (late > 0 || service.calls != 4) || service.calls > 20 {
				t.Errorf("held for %v: %d calls, %v late, error %v", holds, service.calls, late, err)
			}
		})
	}
}
