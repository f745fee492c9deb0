package bolt_test

import (
	"path/filepath"
	"testing"

	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/internal/store/bolt"
	"github.com/attache/attache/internal/store/storetest"
)

func TestContract(t *testing.T) {
	storetest.Table(t, func(t *testing.T) store.Table {
		table, err := bolt.Open(filepath.Join(t.TempDir(), "table.db"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { table.Close() })
		return table
	})
}
