package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/attache/attache/web"
)

func get(path string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	web.Handler().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
	return answer
}

func TestServesThePageAndItsModulesUnderAPolicy(t *testing.T) {
	for path, mime := range map[string]string{"/": "text/html", "/web/src/error.js": "text/javascript"} {
		answer := get(path)
		if got := answer.Header().Get("Content-Type"); answer.Code != http.StatusOK || !strings.HasPrefix(got, mime) {
			t.Errorf("%s: %d %s, want 200 %s", path, answer.Code, got, mime)
		}
		if got := answer.Header().Get("Content-Security-Policy"); !strings.HasPrefix(got, "default-src 'none'") {
			t.Errorf("%s: the policy is %q", path, got)
		}
	}
}

func TestServesNothingElse(t *testing.T) {
	for _, path := range []string{"/v1/unknown", "/web/", "/web/src", "/web/src/", "/web/embed.go", "/web/package.json"} {
		if answer := get(path); answer.Code != http.StatusNotFound {
			t.Errorf("%s: %d, want 404", path, answer.Code)
		}
	}
}
