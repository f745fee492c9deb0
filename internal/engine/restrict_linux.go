//go:build amd64 || arm64

package engine

import (
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// restrict applies the restrictions that the kernel supports. Errors are ignored, since an
// engine that lacks one restriction is more useful than no engine.
func (c confinement) restrict() {
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	c.restrictFiles()
	refuseSockets()
}

// Walls reports whether this system can block a program's access to the network, and to files.
func Walls() (network, files bool) {
	action := uint32(unix.SECCOMP_RET_ERRNO)
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_GET_ACTION_AVAIL, 0, uintptr(unsafe.Pointer(&action)))
	return errno == 0, landlockVersion() > 0
}

func landlockVersion() int {
	version, _, _ := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return int(version) // -1 without Landlock
}

// restrictFiles leaves the program nothing to write, and only Readable to read.
func (c confinement) restrictFiles() {
	const (
		readFile   = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE
		readFolder = readFile | unix.LANDLOCK_ACCESS_FS_READ_DIR
	)
	rules := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1}
	if landlockVersion() >= 3 {
		rules.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if landlockVersion() >= 6 {
		rules.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&rules)), unsafe.Sizeof(rules), 0)
	if errno != 0 {
		return
	}
	allow := func(path string, access uint64) {
		if fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0); err == nil {
			rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
			_, _, _ = unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		}
	}
	for _, path := range c.Readable {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			allow(path, readFolder)
		} else {
			allow(path, readFile)
		}
	}
	if c.HasFile {
		allow(FilePath, unix.LANDLOCK_ACCESS_FS_READ_FILE)
	}
	allow(os.DevNull, unix.LANDLOCK_ACCESS_FS_READ_FILE|unix.LANDLOCK_ACCESS_FS_WRITE_FILE)
	_, _, _ = unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0)
}

// refuseSockets fails the calls that open a socket or reach into another process.
// It uses seccomp, since containers and Lambda allow no network namespace.
func refuseSockets() {
	const (
		numberOffset, architectureOffset = 0, 4
		// x32Calls is where the x32 ABI numbers the same system calls again.
		x32Calls = 0x40000000
	)
	architecture := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	refuse := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)}
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_ABS, K: architectureOffset},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: architecture, Jt: 1}, refuse,
		{Code: unix.BPF_LD | unix.BPF_ABS, K: numberOffset},
		{Code: unix.BPF_JMP | unix.BPF_JGE, K: x32Calls, Jf: 1}, refuse,
	}
	for _, call := range []uint32{
		unix.SYS_SOCKET, unix.SYS_IO_URING_SETUP, unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
	} {
		filter = append(filter, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: call, Jf: 1}, refuse)
	}
	filter = append(filter, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW})
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, _ = unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program)))
}
