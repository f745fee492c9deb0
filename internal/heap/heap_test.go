package heap_test

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/attache/attache/internal/heap"
)

func read(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

var garbage []byte

func TestOnlyTheFirstCollectionIsDelayed(t *testing.T) {
	const usual, cycles = 77, "/gc/cycles/total:gc-cycles"
	defer debug.SetGCPercent(debug.SetGCPercent(usual))
	runtime.GC()
	before := read(cycles)
	heap.DelayFirstCollection(40)
	for range 20 {
		garbage = make([]byte, 1<<20)
	}
	if ran := read(cycles) - before; ran > 0 {
		t.Errorf("20 MB took %d collections", ran)
	}
	runtime.GC()
	for giveUp := time.Now().Add(time.Minute); read("/gc/gogc:percent") != usual; time.Sleep(time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("the usual percentage did not come back")
		}
	}
}
