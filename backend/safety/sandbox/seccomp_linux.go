package sandbox

import (
	"errors"
	"math"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These verdicts say what a filter does with a system call.
const (
	allow  = unix.SECCOMP_RET_ALLOW
	notify = unix.SECCOMP_RET_USER_NOTIF
	// fakeSuccess skips the call, and reports success.
	fakeSuccess    = unix.SECCOMP_RET_ERRNO
	noFamily       = unix.SECCOMP_RET_ERRNO | uint32(unix.EAFNOSUPPORT)
	forbid         = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	notImplemented = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)
)

// These are offsets in the kernel's seccomp_data.
const (
	callOffset = 0
	archOffset = 4
	argsOffset = 16
)

// A clause gives its verdict if all its tests hold. The first such clause decides.
type clause struct {
	tests   []test
	verdict uint32
}

// A test holds if the word at an offset in seccomp_data, after masking, has a value.
type test struct{ offset, mask, value uint32 }

// on returns a clause for one system call.
func on(call, verdict uint32, tests ...test) clause {
	isCall := test{offset: callOffset, mask: math.MaxUint32, value: call}
	return clause{tests: append([]test{isCall}, tests...), verdict: verdict}
}

// has tests for a flag in the argument with this index.
func has(arg, flag uint32) test { return test{offset: argsOffset + 8*arg, mask: flag, value: flag} }

// inFamily tests a socket's address family.
func inFamily(family uint32) test {
	return test{offset: argsOffset, mask: math.MaxUint32, value: family}
}

// ofType tests a socket's type, whatever flags come with it.
func ofType(socketType uint32) test {
	return test{offset: argsOffset + 8, mask: 0xf, value: socketType}
}

// newFilter returns a kind's own clauses, and then those that every kind needs, as a program for the kernel.
func newFilter(own []clause) ([]unix.SockFilter, error) {
	return nativeFilter(append(
		own,
		on(unix.SYS_SOCKET, noFamily),
		// In a namespace of its own, a command could rename what is a mount point here.
		on(unix.SYS_UNSHARE, forbid, has(0, unix.CLONE_NEWUSER)),
		on(unix.SYS_CLONE, forbid, has(0, unix.CLONE_NEWUSER)),
		// A filter cannot see what these are asked to do. Programs fall back to the older calls.
		on(unix.SYS_CLONE3, notImplemented),
		on(unix.SYS_IO_URING_SETUP, notImplemented),
	))
}

// nativeFilter adds the clauses that close the kernel's own keyring, and the calls of other architectures.
func nativeFilter(own []clause) ([]unix.SockFilter, error) {
	arch, known := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !known {
		return nil, errors.New("there is no system call filter for " + runtime.GOARCH)
	}
	// This bit in a call's number marks the x32 interface, whose calls no other clause would match.
	const x32 = 0x40000000
	isX32 := test{offset: callOffset, mask: x32, value: x32}
	return compile(arch, append(own,
		clause{tests: []test{isX32}, verdict: notImplemented},
		on(unix.SYS_KEYCTL, notImplemented),
		on(unix.SYS_ADD_KEY, notImplemented),
		on(unix.SYS_REQUEST_KEY, notImplemented),
	)), nil
}

// installFilter applies a filter to the calling thread. If the flags ask for a listener, it returns that descriptor.
func installFilter(filter []unix.SockFilter, flags uintptr) (int, error) {
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	const mode = unix.SECCOMP_SET_MODE_FILTER
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, mode, flags, uintptr(unsafe.Pointer(program)))
	if errno != 0 {
		return 0, os.NewSyscallError("seccomp", errno)
	}
	return int(listener), nil
}

// compile turns clauses into a BPF program, which allows every call that no clause matches.
func compile(arch uint32, clauses []clause) []unix.SockFilter {
	const (
		load   = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		mask   = unix.BPF_ALU | unix.BPF_AND | unix.BPF_K
		equals = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		answer = unix.BPF_RET | unix.BPF_K
	)
	// Another architecture numbers its calls differently, and would slip past every clause.
	program := []unix.SockFilter{
		{Code: load, K: archOffset},
		{Code: equals, K: arch, Jt: 1},
		{Code: answer, K: notImplemented},
	}
	for _, clause := range clauses {
		for i, test := range clause.tests {
			toNextClause := uint8(3*(len(clause.tests)-1-i) + 1)
			program = append(program,
				unix.SockFilter{Code: load, K: test.offset},
				unix.SockFilter{Code: mask, K: test.mask},
				unix.SockFilter{Code: equals, K: test.value, Jf: toNextClause})
		}
		program = append(program, unix.SockFilter{Code: answer, K: clause.verdict})
	}
	return append(program, unix.SockFilter{Code: answer, K: allow})
}
