package embedded_test

import (
	"testing"

	"github.com/attache/attache/internal/e2e"
	"github.com/attache/attache/internal/servetest"
)

func target(s *servetest.Server) e2e.Target { return e2e.Target{URL: s.URL, APIKey: s.APIKey} }

func TestContract(t *testing.T) {
	e2e.Run(t, target(servetest.Start(t, servetest.Options{})))
}
