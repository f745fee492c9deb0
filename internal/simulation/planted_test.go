package simulation

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var plant = flag.Bool("plant", false, "rebuild with planted bugs, and check that each is caught")

// TestPlantedBugsAreCaught shows that the simulation can fail. Each bug goes in
// through a build overlay, so the source stays as it is.
func TestPlantedBugsAreCaught(t *testing.T) {
	if !*plant {
		t.Skip("needs -plant; `make test-simulation` runs it")
	}
	for _, bug := range []struct{ name, file, right, wrong, invariant string }{
		{
			"a purge forgets the sidecars", "prune/work.go",
			"append(keys, place.Original(), place.Result())", "append(keys[:0], place.Original(), place.Result())", "1",
		},
		{
			"a purge forgets unfinished parts", "prune/work.go",
			"if bundle.InParts {", "if false {", "1",
		},
		{
			"parts are joined while the last is missing", "attachments/sending.go",
			"offset < size;", "offset+partSize < size;", "(3|10)",
		},
		{
			"an upload that the bucket dropped is taken for joined", "attachments/sending.go",
			"if _, err := s.Objects.Stat(ctx, key); !errors.Is(err, store.ErrNoObject) {\n\t\t\treturn \"\", nil, err\n\t\t}",
			`return "", nil, nil`, "3",
		},
		{
			"a repeated create does not renew its URL", "ledger/files.go",
			"tx.renew(earlier)", "", "8",
		},
		{
			"ready is committed after a failed write", "process/process.go",
			"; !errors.Is(err, store.ErrObjectExists) {", "; errors.Is(err, context.Canceled) {", "3",
		},
		{
			"deleting one file purges content that others share", "ledger/content.go",
			"case s.Files == 1:", "case s.Files >= 1:", "3",
		},
		{
			"a commit does not check what it only read", "ledger/tx.go",
			"changes = append(changes, change)", "if change.Op != Check {\nchanges = append(changes, change)\n}", "[48]",
		},
		{
			"a purge has no grace period", "ledger/content.go",
			"unreadable.Add(Grace)", "unreadable", "[125]",
		},
		{
			"retention counts from the first use on the last day", "ledger/due.go",
			"f.Created).Add(day)", "f.Created)", "7",
		},
		{
			"a tombstone lasts an hour", "ledger/due.go",
			"c.Deleted.Add(TombstoneLife)", "c.Deleted.Add(Grace)", "4",
		},
		{
			"attach answers with what it first read", "job/hold.go",
			"survey.Replace(batch, held)", "_ = held", "4",
		},
		{
			"a declared hash spares the upload of what is lost", "attachments/attachments.go",
			"n.Stored = ledger.Damaged", "_ = damage", "9",
		},
		{
			"a new upload leaves a damaged rendition", "process/mend.go",
			"if len(damage.Renditions) > 0 {", "if false {", "9",
		},
		{
			"kills are held against a file", "ledger/content.go",
			">= maxAttempts:", ">= maxAttempts:\ntx.Reject(id, sha, media.Refuse(media.Corrupt, `it kills`))", "10",
		},
		{
			"a killed decoder's failure is stored", "process/task.go",
			"facts, t.rendition)", "facts, t.rendition)\nif err != nil {\nreturn media.Rendered{Refusal: media.Refuse(media.Corrupt, `it kills`)}, nil\n}", "10",
		},
		{
			"a damaged object is rendered", "process/task.go",
			"ReadVerified(ctx, s.Objects, key, object)", "ReadObject(ctx, s.Objects, key)", "10",
		},
		{
			"an owner's file is looked for under the caller", "expand/expand.go",
			"Place{User: c.owners[id],", "Place{User: c.user,", "[38]",
		},
		{
			"an author cannot delete a shared conversation for all", "job/share.go",
			"authors = append(authors, owner)", "_ = owner", "12",
		},
		{
			"prune does not pass on a deletion that was cut short", "prune/work.go",
			"tx.FollowDeletion(c)", "_ = c", "12",
		},
		{
			"a library's file goes with its last conversation", "ledger/conversations.go",
			"len(f.Conversations) > 1 || f.Library:", "len(f.Conversations) > 1:", "4",
		},
		{
			"a library's file expires like any other", "ledger/due.go",
			"f.RetainDays == nil && !f.Library:", "f.RetainDays == nil:", "4",
		},
		{
			"a token's quota replaces the service's", "ledger/usage.go",
			"ownQuota > 0 && (quota == 0 || ownQuota < quota)", "ownQuota > 0", "11",
		},
		{
			"a new file is counted again with the old ones", "ledger/usage.go",
			"f != nil && !f.Counted && f.takesRoom()", "f != nil && f.takesRoom()", "11",
		},
		{
			"the search for unsent files stops one short", "attachments/user.go",
			"unsentLeft <= 0", "unsentLeft <= 1", "11",
		},
	} {
		t.Run(bug.name, func(t *testing.T) {
			overlay := overlayWith(t, filepath.Join("..", bug.file), bug.right, bug.wrong)
			output, _ := exec.Command("go", "test", "-overlay", overlay, "-vet=off", "-failfast", "-run", "TestRandomSchedules", ".", "-schedules", "5000").CombinedOutput()
			caught := regexp.MustCompile(`seed \d+: invariant ` + bug.invariant + `: .*`).Find(output)
			if caught == nil {
				t.Fatalf("the bug was not caught:\n%s", output)
			}
			t.Logf("%s", caught)
		})
	}
}

func overlayWith(t *testing.T, path, right, wrong string) string {
	source, err := os.ReadFile(path)
	if err != nil || strings.Count(string(source), right) != 1 {
		t.Fatalf("%s must hold %q exactly once (error: %v)", path, right, err)
	}
	dir := t.TempDir()
	changed, overlay := filepath.Join(dir, "changed.go"), filepath.Join(dir, "overlay.json")
	spec, err := json.Marshal(map[string]any{"Replace": map[string]string{path: changed}})
	err = errors.Join(err,
		os.WriteFile(changed, []byte(strings.Replace(string(source), right, wrong, 1)), 0o600),
		os.WriteFile(overlay, spec, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return overlay
}
