// Package minheap lets an importer's heap reach 24 MiB between garbage
// collections, where Go's own minimum is 4. Larger heaps are paced as usual.
//
// Starting the command and preparing a photo allocate less than that, and would
// otherwise spend a fifth of their time collecting. Go has no such setting, and
// main would be too late: the first collection comes while libraries initialise.
package minheap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	floor = 24 << 20
	// goFloor is Go's minimum at GOGC=100. It grows in proportion.
	goFloor = 4 << 20
)

func init() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

// pace sets the next collection's goal, and is called again after it.
func pace(live uint64) {
	debug.SetGCPercent(percent(live))
	runtime.AddCleanup(new(*byte), func(struct{}) { pace(liveBytes()) }, struct{}{})
}

// percent is the growth that takes a heap to the floor, or else doubles it.
func percent(live uint64) int {
	return max(100, min(100*floor/goFloor, int(100*floor/max(live, 1))-100))
}

func liveBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
