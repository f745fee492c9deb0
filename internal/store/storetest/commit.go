package storetest

import (
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/attache/attache/internal/store"
)

// Each case runs alone and in company, which an adapter may send differently.
func honoursConditions(t table) {
	results := map[store.Op]struct{ name, data string }{
		store.Check:  {name: "check"},
		store.Put:    {name: "put", data: `"new"`},
		store.Delete: {name: "delete"},
	}
	for op, result := range results {
		for _, state := range []string{"absent", "present"} {
			for _, expect := range []string{"none", "stale", "current"} {
				for _, company := range []bool{false, true} {
					k := key(fmt.Sprint(result.name, " ", state, " expecting ", expect, " ", company))
					versions := t.history(k, state == "present")
					before := t.get(k)
					writes := []store.Write{{Op: op, Key: k, Expect: versions[expect], Data: []byte(result.data)}}
					if company {
						writes = append(writes, store.Write{Op: store.Check, Key: key("never written")})
					}
					holds := versions[expect] == before.Version
					t.wantOutcome(t.store.Commit(t.Context(), writes), holds, k)
					if holds && op != store.Check {
						t.wantData(k, []byte(result.data))
					} else if after := t.get(k); after.Version != before.Version {
						t.Errorf("%v was changed", k)
					}
				}
			}
		}
	}
}

// history writes a record and then replaces or deletes it, and names its versions.
func (t table) history(k store.Key, keep bool) map[string]string {
	t.commit(create(k, `"first"`))
	first := t.get(k)
	if keep {
		t.commit(replace(first, `"second"`))
	} else {
		t.commit(remove(first))
	}
	return map[string]string{"none": "", "stale": first.Version, "current": t.get(k).Version}
}

func (t table) wantOutcome(err error, holds bool, k store.Key) {
	t.Helper()
	if holds && err != nil || !holds && !errors.Is(err, store.ErrConflict) {
		t.Errorf("%v: Commit = %v, though its condition is %t", k, err, holds)
	}
}

func commitsAtomically(t table) {
	t.commit(create(key("changed"), `1`), create(key("removed"), `1`), create(key("taken"), `1`))
	writes := []store.Write{
		create(key("made"), `2`),
		replace(t.get(key("changed")), `2`),
		remove(t.get(key("removed"))),
	}
	err := t.store.Commit(t.Context(), append(writes, create(key("taken"), `2`)))
	t.wantOutcome(err, false, key("taken"))
	t.wantData(key("made"), nil)
	t.wantData(key("changed"), []byte(`1`))
	t.wantData(key("removed"), []byte(`1`))

	t.commit(writes...)
	t.wantData(key("made"), []byte(`2`))
	t.wantData(key("changed"), []byte(`2`))
	t.wantData(key("removed"), nil)

	if err := t.store.Commit(t.Context(), nil); err != nil {
		t.Errorf("an empty commit: %v", err)
	}
}

func neverRepeatsVersions(t table) {
	k := key("file")
	seen := map[string]bool{}
	for range 3 {
		t.commit(create(k, `{}`))
		seen[t.get(k).Version] = true
		t.commit(replace(t.get(k), `{}`))
		seen[t.get(k).Version] = true
		t.commit(remove(t.get(k)))
	}
	if len(seen) != 6 {
		t.Errorf("6 writes made %d versions", len(seen))
	}
}

func takesLargestCommits(t table) {
	for _, count := range []int{1, store.MaxCommitBytes / store.MaxItemBytes, store.MaxWrites} {
		data := filler(min(store.MaxItemBytes, store.MaxCommitBytes/count))
		writes := make([]store.Write, count)
		for i := range writes {
			writes[i] = create(numbered(count*10+i), data)
		}
		t.commit(writes...)
		t.wantData(writes[count-1].Key, []byte(data))
	}
}

// Half the workers add to one counter, and half to two counters at once.
func losesNoUpdate(t table) {
	const workers, rounds = 4, 5
	keys := []store.Key{key("all"), key("half")}
	t.commit(create(keys[0], `0`), create(keys[1], `0`))
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			for done := 0; done < rounds; {
				switch err := t.increment(keys[:1+worker%2]); {
				case err == nil:
					done++
				case !errors.Is(err, store.ErrConflict):
					t.Error(err)
					return
				}
			}
		})
	}
	running.Wait()
	t.wantData(keys[0], []byte(strconv.Itoa(workers*rounds)))
	t.wantData(keys[1], []byte(strconv.Itoa(workers*rounds/2)))
}

func (t table) increment(keys []store.Key) error {
	items, err := t.store.Get(t.Context(), keys)
	if err != nil {
		return err
	}
	var writes []store.Write
	for _, item := range items {
		n, err := strconv.Atoi(string(item.Data))
		if err != nil {
			return err
		}
		writes = append(writes, replace(item, strconv.Itoa(n+1)))
	}
	return t.store.Commit(t.Context(), writes)
}
