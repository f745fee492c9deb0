package api_test

import (
	"bytes"
	"flag"
	"os"
	"regexp"
	"testing"

	"github.com/attache/attache/internal/api"
	"github.com/attache/attache/internal/e2e"
)

var update = flag.Bool("update", false, "rewrite docs/openapi.yaml")

func generated(t *testing.T) []byte {
	document, err := api.OpenAPI()
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func TestCommittedOpenAPIHasNotDrifted(t *testing.T) {
	const path = "../../docs/openapi.yaml"
	if *update {
		if err := os.WriteFile(path, generated(t), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if committed, err := os.ReadFile(path); err != nil || !bytes.Equal(committed, generated(t)) {
		t.Errorf("%s is not what the handlers give; run `make generate` (error: %v)", path, err)
	}
}

func TestAccessSuiteCoversEveryRoute(t *testing.T) {
	calls := regexp.MustCompile(`(?m)^ +operationId: `).FindAll(generated(t), -1)
	if len(calls) != len(e2e.Routes()) {
		t.Errorf("the API has %d calls, and e2e.Routes lists %d", len(calls), len(e2e.Routes()))
	}
}
