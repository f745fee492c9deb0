package embedded_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/attache/attache/internal/e2e"
	"github.com/attache/attache/internal/prune"
	"github.com/attache/attache/internal/servetest"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

func TestAnErasedOwnerLeavesNothingInAnothersAnswer(t *testing.T) {
	t.Parallel()
	server := servetest.Start(t, servetest.Options{})
	caller, owner := target(server).NewUser(t), target(server).NewUser(t)
	req := largeHistory(t, owner, 12)
	for i := range req.Refs {
		req.Refs[i].Owner = owner.User
	}
	if item := caller.Expand(req).Items[2]; item.As != wire.AsNative || len(storedAnswers(t, server)) != 1 {
		t.Fatalf("the last file goes as %s, and the answers stored are %v", item.As, storedAnswers(t, server))
	}
	owner.Call("DELETE", "/v1/user", nil).Want(http.StatusNoContent)
	pruneIn(t, server, 2*time.Hour, nil)
	wantNothingStored(t, server.Dir, owner.User)

	// The caller's record of the conversation goes too, though nobody deletes it.
	pruneIn(t, server, 31*day, nil)
	wantNothingStored(t, server.Dir, caller.User)
}

func TestALibraryOutlastsRetentionAndCountsOnlyAsStored(t *testing.T) {
	t.Parallel()
	server := servetest.Start(t, servetest.Options{Env: []string{"ATTACHE_STORED_MB=1", "ATTACHE_UNSENT_FILES=1"}})
	user := target(server).NewUser(t)
	user.Upload("draft.txt", []byte("draft"))
	user.Send(wire.CreateRequest{Name: "never used.txt", Library: true}, []byte("1"))
	user.Send(wire.CreateRequest{Name: "brief.txt", Library: true, RetainDays: new(5)}, []byte("2"))
	user.Expand(e2e.Request(user.Send(wire.CreateRequest{Name: "used.txt", Library: true}, []byte("3")).ID))

	// A token cannot have more than the service gives.
	generous := user.Browser(wire.TokenRequest{Library: true, StoredMB: 100})
	full := generous.Call("POST", "/v1/attachments", wire.CreateRequest{Name: "a.txt", Size: 999_995, Library: true})
	if detail := full.Problem(http.StatusUnprocessableEntity, string(media.QuotaExceeded)).Detail; !strings.Contains(detail, "8 bytes of the 1 MB of storage is used; delete at least 3 bytes") {
		t.Errorf("a full quota says %q", detail)
	}

	wantReport(t, pruneIn(t, server, 5*day, nil), prune.Report{Unsent: 1, Purged: 1})
	wantReport(t, pruneIn(t, server, 9000*day, nil), prune.Report{Unused: 1, Purged: 1})
	restart(t, server)
	if usage := user.Usage(); usage != (wire.UserUsage{Files: 2, Bytes: 2}) {
		t.Errorf("what is left is %+v", usage)
	}
}
