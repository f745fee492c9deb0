// Package heap spares a short-lived process its garbage collections.
package heap

import (
	"runtime"
	"runtime/debug"
)

// DelayFirstCollection lets a new heap grow to about so many megabytes before it
// is first collected, in place of the runtime's 4. Later collections are as usual.
func DelayFirstCollection(megabytes int) {
	// The runtime scales its 4 MB by this percentage.
	usual := debug.SetGCPercent(megabytes * 100 / 4)
	// The first collection finds this object dead, and so runs its cleanup.
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
