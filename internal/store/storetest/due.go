package storetest

import (
	"slices"
	"time"

	"github.com/attache/attache/internal/store"
)

var noon = time.Date(2030, time.May, 4, 12, 0, 0, 0, time.UTC)

// indexLag is how long a test waits for the due index to catch up.
const indexLag = 5 * time.Second

func selectsDue(t table) {
	t.commit(
		dueAt(create(key("long ago"), `{}`), "files", time.Unix(999, 0)),
		dueAt(create(key("on time"), `{}`), "files", noon.Add(999*time.Millisecond)),
		dueAt(create(key("next"), `{}`), "files", noon.Add(time.Second)),
		dueAt(create(key("far off"), `{}`), "files", noon.AddDate(300, 0, 0)),
		dueAt(create(key("elsewhere"), `{}`), "files#1", noon),
		create(key("idle"), `{}`),
	)
	t.wantDue("files", noon, "long ago", "on time")
	t.wantDue("files", noon.Add(-time.Millisecond), "long ago")
	t.wantDue("files#1", noon, "elsewhere")
	t.wantDue("file", noon)
	if got := t.get(key("elsewhere")).Due.Queue; got != "files#1" {
		t.Errorf("the queue files#1 reads back as %q", got)
	}
}

func followsRecord(t table) {
	k, later := key("file"), noon.Add(time.Hour)
	t.commit(dueAt(create(k, `{}`), "files", noon))
	t.commit(store.Write{Op: store.Check, Key: k, Expect: t.get(k).Version})
	t.wantDue("files", noon, "file")

	t.commit(dueAt(replace(t.get(k), `{}`), "files", later))
	t.wantDue("files", noon)
	t.wantDue("files", later, "file")

	t.commit(dueAt(replace(t.get(k), `{}`), "purges", noon))
	t.wantDue("files", later)
	t.wantDue("purges", later, "file")

	t.commit(replace(t.get(k), `{}`))
	t.wantDue("purges", later)

	t.commit(dueAt(replace(t.get(k), `{}`), "files", noon))
	t.commit(remove(t.get(k)))
	t.wantDue("files", later)
}

// A run that is cut short must not leave the same old records for ever.
func startsWithOldest(t table) {
	names := t.backlog(120)
	var first []string
	for k, err := range t.store.Due(t.Context(), "files", noon) {
		if err != nil {
			t.Fatal(err)
		}
		if first = append(first, k.Sort); len(first) == 60 {
			break
		}
	}
	for _, oldest := range names[len(names)-5:] {
		if !slices.Contains(first, oldest) {
			t.Errorf("%s is among the five oldest, but not in the first half", oldest)
		}
	}
}

func drainsWhileCommitting(t table) {
	t.backlog(120)
	for k, err := range t.store.Due(t.Context(), "files", noon) {
		if err != nil {
			t.Fatal(err)
		}
		t.commit(remove(t.get(k)))
	}
	if left := t.list("user", "", "", 999); len(left) != 0 {
		t.Errorf("%d records were passed over", len(left))
	}
}

// backlog makes records that are due, and returns their sort keys, newest first.
func (t table) backlog(count int) []string {
	var writes []store.Write
	var names []string
	for i := range count {
		writes = append(writes, dueAt(create(numbered(i), `{}`), "files", noon.Add(-time.Duration(i)*time.Hour)))
		names = append(names, numbered(i).Sort)
	}
	t.commit(writes...)
	t.wantDue("files", noon, names...)
	return names
}

func dueAt(w store.Write, queue string, at time.Time) store.Write {
	w.Due = store.Due{Queue: queue, At: at}
	return w
}

// wantDue takes the sort keys in alphabetical order.
func (t table) wantDue(queue string, until time.Time, want ...string) {
	t.Helper()
	var got []string
	for start := time.Now(); time.Since(start) < indexLag; time.Sleep(50 * time.Millisecond) {
		got = nil
		for k, err := range t.store.Due(t.Context(), queue, until) {
			if err != nil {
				t.Fatalf("Due: %v", err)
			}
			got = append(got, k.Sort)
		}
		if slices.Sort(got); slices.Equal(got, want) {
			return
		}
	}
	t.Errorf("due in %s by %v: %q, want %q", queue, until, got, want)
}
