package client_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

func TestUploadTakesAnyReaderAndReportsProgress(t *testing.T) {
	c := newNetwork(t).client(t, "alice")
	picture := noise(300)
	partlyRead := bytes.NewReader(append([]byte("skip"), picture...))
	_, _ = partlyRead.Seek(4, io.SeekStart)
	for name, r := range map[string]io.Reader{"seeker": partlyRead, "stream": bytes.NewBuffer(picture)} {
		var reports []int64
		file := must(c.For(name).Upload(t.Context(), "noise.png", r, client.UploadOptions{
			Model: claude, Progress: func(sent, _ int64) { reports = append(reports, sent) },
		}))(t)
		if file.Status != wire.Ready || file.SHA256 != media.NewObject(picture, "").SHA256 || file.Delivery.As != wire.AsNative {
			t.Errorf("%s: got %+v", name, file)
		}
		if len(reports) < 3 || reports[0] >= file.Size || reports[len(reports)-1] != file.Size {
			t.Errorf("%s: the progress was %v", name, reports)
		}
	}
}

func TestKnownBytesAreNotSentAgain(t *testing.T) {
	n := newNetwork(t)
	c := n.client(t, "alice")
	first, second := upload(t, c, "a.txt", []byte("same")), upload(t, c, "b.txt", []byte("same"))
	if first.ID == second.ID || second.Name != "b.txt" || second.Status != wire.Ready {
		t.Errorf("got %+v after %+v", second, first)
	}
	n.wantCount(t, "PUT object", 1)
}

func TestDroppedConnectionsStoreNothingTwice(t *testing.T) {
	for name, test := range map[string]struct {
		data   []byte
		faults map[string][]fault
	}{
		"a large file breaks off":     {noise(1500), map[string][]fault{"PUT object": {dropRequest}}},
		"the bucket's answer is lost": {noise(600), map[string][]fault{"PUT object": {dropAnswer}}},
		"every first answer is lost": {[]byte("small"), map[string][]fault{
			"POST attachments": {dropAnswer}, "PUT object": {dropAnswer}, "GET attachments": {dropAnswer, dropAnswer},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNetwork(t)
			for sort, faults := range test.faults {
				n.spoil(sort, faults...)
			}
			c := n.client(t, "alice")
			file := must(c.Upload(t.Context(), "file", bytes.NewReader(test.data), client.UploadOptions{Conversation: "c"}))(t)
			if file.SHA256 != media.NewObject(test.data, "").SHA256 {
				t.Errorf("got %+v", file)
			}
			if files := must(c.List(t.Context(), "c"))(t); len(files) != 1 {
				t.Errorf("the conversation has %d files", len(files))
			}
		})
	}
}

func TestAFailedUploadLeavesNoRecordAndNoSignature(t *testing.T) {
	n := newNetwork(t)
	n.config.Attempts = 2
	c := n.client(t, "alice")
	n.spoil("PUT object", dropRequest, dropRequest)
	_, err := c.Upload(t.Context(), "a.txt", strings.NewReader("lost"), client.UploadOptions{Conversation: "c"})
	if err == nil || !strings.Contains(err.Error(), "a.txt") || strings.Contains(err.Error(), "Signature") {
		t.Errorf("got %v", err)
	}
	if files := must(c.List(t.Context(), "c"))(t); len(files) != 0 {
		t.Errorf("left %+v", files)
	}
}

func TestRefusalsLookAlikeWheneverTheyCome(t *testing.T) {
	c := newNetwork(t).client(t, "alice")
	for code, data := range map[media.Code][]byte{media.EmptyFile: nil, media.Corrupt: noise(100)[:9000]} {
		file, err := c.Upload(t.Context(), "bad.png", bytes.NewReader(data), client.UploadOptions{})
		rejected, ok := errors.AsType[*client.RejectedError](err)
		if !ok || rejected.Code != code || !strings.Contains(err.Error(), "bad.png") || file.Status != wire.Rejected {
			t.Errorf("want %s, got %+v, %v", code, file, err)
		}
	}
}

func TestAnOutageAfterArrivalLosesNothingAndStoresNothingTwice(t *testing.T) {
	outage := answerProblem(http.StatusServiceUnavailable, wire.CodeUnavailable, "0")
	for name, faults := range map[string]map[string][]fault{
		"while it is prepared": {"GET attachments": {outage}},
		"as it arrives":        {"PUT object": {dropAnswer}, "POST attachments": {pass, outage}},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNetwork(t)
			n.config.Attempts = 1
			c, options := n.client(t, "alice"), client.UploadOptions{Conversation: "c"}
			for sort, faults := range faults {
				n.spoil(sort, faults...)
			}
			same := strings.NewReader("kept")
			if _, err := c.Upload(t.Context(), "a.txt", same, options); err == nil {
				t.Fatal("the outage was not felt")
			}
			file := must(c.Upload(t.Context(), "a.txt", same, options))(t)
			if files := must(c.List(t.Context(), "c"))(t); len(files) != 1 || file.Status != wire.Ready {
				t.Errorf("the conversation has %+v", files)
			}
			n.wantCount(t, "PUT object", 1)
			n.wantCount(t, "DELETE attachments", 0)
		})
	}
}

func TestTheBucketsRefusalsAreTriedAgain(t *testing.T) {
	n := newNetwork(t)
	refuse := func(status int, code string) fault {
		return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			http.Error(w, "<Error><Code>"+code+"</Code></Error>", status)
		}
	}
	n.spoil("PUT object", refuse(http.StatusBadRequest, "RequestTimeout"), refuse(http.StatusForbidden, "AccessDenied"))
	upload(t, n.client(t, "alice"), "a.txt", []byte("slow"))
	n.wantCount(t, "POST attachments", 3) // each repeat has a fresh URL
}

// fiveParts is just too large for one request.
func fiveParts() []byte { return bytes.Repeat([]byte("\x00\x01 no text"), 3_400_000) }

func TestAnotherProcessGoesOnWithAnUpload(t *testing.T) {
	n, data := newNetwork(t), fiveParts()
	n.config.ResumeDir = t.TempDir()
	ctx, interrupt := context.WithCancel(t.Context())
	n.spoil("PUT object", pass, pass, dropRequest, dropRequest, dropRequest)
	n.spoil("POST attachments", pass, pass, func(http.ResponseWriter, *http.Request, http.Handler) { interrupt() })
	options := client.UploadOptions{Conversation: "c"}
	if _, err := n.client(t, "alice").Upload(ctx, "a.bin", bytes.NewReader(data), options); err == nil {
		t.Fatal("the upload was not interrupted")
	}

	n.spoil("PUT object")
	before, c := len(n.requests("PUT object")), n.client(t, "alice")
	file := must(c.Upload(t.Context(), "a.bin", bytes.NewReader(data), options))(t)
	n.wantCount(t, "PUT object", before+3)
	files, notes := must(c.List(t.Context(), "c"))(t), must(os.ReadDir(n.config.ResumeDir))(t)
	if file.SHA256 != media.NewObject(data, "").SHA256 || len(files) != 1 || len(notes) != 0 {
		t.Errorf("got %+v, among %d files, and %d are noted as unfinished", file, len(files), len(notes))
	}
}

func TestAFileThatShrinksFailsAtOnce(t *testing.T) {
	n, path := newNetwork(t), filepath.Join(t.TempDir(), "a.bin")
	if err := os.WriteFile(path, fiveParts(), 0o600); err != nil {
		t.Fatal(err)
	}
	file := must(os.Open(path))(t)
	defer file.Close()
	_, err := n.client(t, "alice").Upload(t.Context(), "a.bin", file, client.UploadOptions{Progress: func(int64, int64) { _ = os.Truncate(path, 100) }})
	if err == nil || !strings.Contains(err.Error(), "can no longer be read") {
		t.Errorf("got %v", err)
	}
	n.wantCount(t, "POST attachments", 2)
}
