//go:build aws

package stacktest_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/attache/attache/infra/stacktest"
	"github.com/attache/attache/internal/cloud/cloudtest"
	"github.com/attache/attache/pkg/wire"
)

// The Gemini here is the least that shows where the key goes, and who reads it.
func TestGeminiKey(t *testing.T) {
	const key = "the-key-for-gemini"
	var uploaded, deleted atomic.Bool
	gemini := cloudtest.Listen(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		switch {
		case r.Header.Get("X-Goog-Api-Key") != key:
			t.Errorf("%s %s came with the wrong key", r.Method, r.URL.Path)
		case r.Method == http.MethodGet:
			http.NotFound(w, r)
		case r.Method == http.MethodDelete:
			deleted.Store(true)
		case r.URL.Path != "/bytes":
			w.Header().Set("X-Goog-Upload-Url", "http://"+r.Host+"/bytes")
		default:
			uploaded.Store(true)
			fmt.Fprintf(w, `{"file": {"state": "ACTIVE", "uri": "http://%s/file", "expirationTime": %q}}`,
				r.Host, time.Now().Add(2*day).Format(time.RFC3339))
		}
	})
	stack := stacktest.Start(t, optionsAssembly)
	for _, f := range stack.Functions {
		f.Setenv("ATTACHE_GEMINI_URL", gemini)
	}
	_, err := secretsmanager.NewFromConfig(stack.Operator).CreateSecret(t.Context(),
		&secretsmanager.CreateSecretInput{Name: new("attache/gemini"), SecretString: new(key)})
	must(t, err)

	s := newSession(t, stack, t.Name())
	request := expandRequest(wire.Ref{ID: s.upload(".wav", silence(2000)).ID})
	request.Model = "gemini/gemini-2.5-pro"
	request.Limits = &wire.Limits{RequestBytes: new(int64(1_000_000))}
	expansion, err := s.files.Expand(t.Context(), request)
	must(t, err)
	if item := expansion.Items[0]; item.As != wire.AsProviderFile || !uploaded.Load() {
		t.Errorf("the recording goes as %s: %s", item.As, item.Reason)
	}

	must(t, s.files.Delete(t.Context(), request.Refs[0].ID))
	s.pruneAfter(2 * time.Hour)
	if !deleted.Load() {
		t.Error("prune left Gemini's copy")
	}
	wantNeedsGranted(s)
	for name, f := range stack.Functions {
		allowed := slices.ContainsFunc(f.Role.Grants, func(grant stacktest.Permission) bool { return strings.Contains(grant.Resource, "attache/gemini") })
		if allowed != (name == "process" || name == "prune") {
			t.Errorf("%s may read the key: %t", name, allowed)
		}
	}
}

// silence is a WAV of 8-bit mono at 8 kHz.
func silence(seconds uint32) []byte {
	size := 8000 * seconds
	var wav bytes.Buffer
	for _, field := range []any{
		[]byte("RIFF"), 36 + size, []byte("WAVEfmt "), uint32(16), []uint16{1, 1}, []uint32{8000, 8000}, []uint16{1, 8},
		[]byte("data"), size, make([]byte, size),
	} {
		_ = binary.Write(&wav, binary.LittleEndian, field)
	}
	return wav.Bytes()
}
