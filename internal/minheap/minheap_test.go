package minheap

import (
	"os"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheGoalFollowsTheLiveHeap(t *testing.T) {
	if os.Getenv("GOGC") != "" {
		t.Skip("GOGC is set, and is left in charge")
	}
	for _, step := range []struct{ live, goal uint64 }{{0, floor}, {8 << 20, floor}, {100 << 20, 200 << 20}, {0, floor}} {
		held := make([]byte, step.live)
		goal := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
		// The pace is set a moment after a collection.
		for giveUp := time.Now().Add(10 * time.Second); ; time.Sleep(time.Millisecond) {
			runtime.GC()
			metrics.Read(goal)
			if got := goal[0].Value.Uint64(); got > step.goal*9/10 && got < step.goal*11/10 {
				break
			} else if time.Now().After(giveUp) {
				t.Fatalf("with %d bytes live, the goal is %d, want about %d", step.live, got, step.goal)
			}
		}
		runtime.KeepAlive(held)
	}
}
