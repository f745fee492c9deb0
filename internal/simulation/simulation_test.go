package simulation

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"
)

var (
	schedules = flag.Uint64("schedules", 400, "how many random schedules to run")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first one")
	traced    = flag.Bool("steps", false, "print the steps of a schedule that fails")
)

// simulate runs one schedule to the end, and returns how many storage calls
// were open to faults.
func simulate(t *testing.T, seed uint64, actions int, faultAt func(int) fault) (calls int) {
	cryptotest.SetGlobalRandom(t, seed) // ids decide the order of keys
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(seed, faultAt)
		for range actions {
			w.act()
			// Few steps leave many actors under way at once.
			for range pick(w, []int{0, 1, 3, 8, 20}) {
				w.advance()
			}
		}
		w.drain()
		calls = w.calls

		w.calm, w.faultAt = true, func(int) fault { return none }
		// Half the schedules delete while uploads are still unsettled.
		if w.random.IntN(2) == 0 {
			w.idle(2 * time.Hour)
			w.checkSettled()
		}
		w.deleteAll()
		w.idle(105 * time.Minute)
		if len(w.later) > 0 { // a PUT or an event that takes hours
			pass(3 * time.Hour)
			w.idle(30 * time.Minute)
		}
		w.checkEmpty()
		if len(w.violations) > 0 {
			t.Log(strings.Join(w.trace, "\n"))
			t.Fatalf("seed %d: %s", seed, w.violations[0])
		}
	})
	return calls
}

func TestRandomSchedules(t *testing.T) {
	calls := 0
	for seed := *firstSeed; seed < *firstSeed+*schedules && !t.Failed(); seed++ {
		faults := rand.New(rand.NewPCG(seed, 1))
		oneIn := []int{8, 30, 200}[seed%3]
		calls += simulate(t, seed, 24, func(int) fault {
			if faults.IntN(oneIn) > 0 {
				return none
			}
			return 1 + fault(faults.IntN(int(faultKinds)-1))
		})
	}
	t.Logf("%d schedules, with %d storage calls open to faults", *schedules, calls)
}

func TestEveryFaultAtEveryCall(t *testing.T) {
	calls := simulate(t, *firstSeed, 12, func(int) fault { return none })
	if again := simulate(t, *firstSeed, 12, func(int) fault { return none }); again != calls || calls < 50 {
		t.Fatalf("one seed made %d calls, and then %d", calls, again)
	}
	for at := range calls {
		for f := none + 1; f < faultKinds; f++ {
			simulate(t, *firstSeed, 12, func(n int) fault {
				if n == at {
					return f
				}
				return none
			})
			if t.Failed() {
				t.Fatalf("with fault %d at call %d", f, at)
			}
		}
	}
}
