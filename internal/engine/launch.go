package engine

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"syscall"
)

// launchFlag starts a launcher's arguments. The confinement follows as JSON, and then the
// program and its arguments.
const launchFlag = "--confined-engine"

// notLaunched is the status of a launcher that could not execute its program.
const notLaunched = 126

type confinement struct {
	Seconds, Memory uint64
	Readable        []string
	HasFile         bool
}

// LaunchIfChild must be called first in any binary that runs a Command. It
// returns at once, unless this process was started to become the program.
func LaunchIfChild() {
	if len(os.Args) < 4 || os.Args[1] != launchFlag {
		return
	}
	var c confinement
	err := json.Unmarshal([]byte(os.Args[2]), &c)
	if err == nil {
		// The restrictions apply to one thread, and to the program that this thread executes.
		runtime.LockOSThread()
		c.restrict()
		for resource, most := range map[int]uint64{syscall.RLIMIT_CPU: c.Seconds, syscall.RLIMIT_DATA: c.Memory, syscall.RLIMIT_CORE: 0} {
			// This can only fail by being above a cap that is already in force.
			_ = syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: most})
		}
		err = syscall.Exec(os.Args[3], os.Args[3:], os.Environ())
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(notLaunched)
}
