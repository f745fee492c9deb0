package embedded_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/attache/attache/internal/e2e"
	"github.com/attache/attache/internal/servetest"
	"github.com/attache/attache/pkg/wire"
)

// largeHistory uploads PNGs of 2.25 MB each, and asks for them all inline.
func largeHistory(t *testing.T, user e2e.Caller, pictures int) wire.ExpandRequest {
	var ids []string
	for i := range pictures {
		noise := image.NewNRGBA(image.Rect(0, 0, 1000, 750))
		_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(noise.Pix)
		for alpha := 3; alpha < len(noise.Pix); alpha += 4 {
			noise.Pix[alpha] = 0xff
		}
		var file bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, noise); err != nil {
			t.Fatal(err)
		}
		ids = append(ids, user.Upload(fmt.Sprintf("%d.png", i), file.Bytes()).ID)
	}
	req := e2e.Request(ids...)
	req.Limits = &wire.Limits{RequestBytes: new(int64(1 << 30))}
	return req
}

func storedAnswers(t *testing.T, server *servetest.Server) []string {
	return server.Stored(t, []byte(`"prefixes":`))
}

func TestMemoryDoesNotGrowWithAnAnswer(t *testing.T) {
	t.Parallel()
	server := servetest.Start(t, servetest.Options{})
	user := target(server).NewUser(t)
	req := largeHistory(t, user, 60)
	server = restart(t, server) // so that the peak is not the uploads'
	before := server.PeakMemory(t)
	user.Call("POST", "/v1/expand", req).Want(http.StatusOK)
	grown := server.PeakMemory(t) - before

	answer, err := os.Stat(storedAnswers(t, server)[0])
	if err != nil {
		t.Fatal(err)
	}
	if answer.Size() < 170e6 || grown > answer.Size()/2 {
		t.Errorf("an answer of %d MB took %d MB", answer.Size()/1e6, grown/1e6)
	}
}

func TestIdenticalAnswersAreStoredOnce(t *testing.T) {
	t.Parallel()
	server := servetest.Start(t, servetest.Options{})
	user := target(server).NewUser(t)
	req := largeHistory(t, user, 13)
	expand := func(wantStored int) wire.Expansion {
		t.Helper()
		expansion := user.Expand(req)
		if stored := storedAnswers(t, server); len(stored) != wantStored {
			t.Fatalf("%d answers are stored, want %d", len(stored), wantStored)
		}
		return expansion
	}
	// Ten pictures are 30 MB, which this server returns directly.
	all := req.Refs
	req.Refs = all[:10]
	expand(0)
	req.Refs = all
	expand(1)
	expand(1)

	for _, damage := range []string{"removed", "cut short"} {
		if err := servetest.Damages()[damage](storedAnswers(t, server)[0]); err != nil {
			t.Fatal(err)
		}
		if items := user.Expand(req).Items; len(items) != len(req.Refs) {
			t.Errorf("after the answer was %s, it has %d items", damage, len(items))
		}
	}

	user.Call("DELETE", "/v1/attachments/"+req.Refs[0].ID, nil).Want(http.StatusNoContent)
	if item := expand(2).Items[0]; item.As != wire.AsNote {
		t.Errorf("a deleted file is %+v", item.Delivery)
	}
	pruneIn(t, server, 61*time.Minute, nil)
	if left := storedAnswers(t, server); len(left) > 0 {
		t.Errorf("an hour after the deletion, these are left: %v", left)
	}
}
