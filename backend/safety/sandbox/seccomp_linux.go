package sandbox

import (
	"errors"
	"math"
	"runtime"

	"golang.org/x/sys/unix"
)

// What a filter does with a system call.
const (
	allow     = unix.SECCOMP_RET_ALLOW
	askGander = unix.SECCOMP_RET_USER_NOTIF
	pretend   = unix.SECCOMP_RET_ERRNO // skips it, with no error
	noFamily  = unix.SECCOMP_RET_ERRNO | uint32(unix.EAFNOSUPPORT)
	forbid    = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	absent    = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)
)

// Offsets in the kernel's seccomp_data.
const (
	callOffset, archOffset, argsOffset = 0, 4, 16
)

// A clause gives its verdict if all its tests hold. The first such clause decides.
type clause struct {
	tests   []test
	verdict uint32
}

type test struct{ offset, mask, value uint32 }

func on(call, verdict uint32, tests ...test) clause {
	return clause{append([]test{{callOffset, math.MaxUint32, call}}, tests...), verdict}
}

func has(arg, flag uint32) test { return test{argsOffset + 8*arg, flag, flag} }

func inFamily(family uint32) test { return test{argsOffset, math.MaxUint32, family} }

// ofType tests a socket's type, whatever flags come with it.
func ofType(socketType uint32) test { return test{argsOffset + 8, 0xf, socketType} }

// newFilter returns a kind's own clauses, and then those that every kind needs, as a program for the kernel.
func newFilter(own []clause) ([]unix.SockFilter, error) {
	return nativeFilter(append(
		own,
		on(unix.SYS_SOCKET, noFamily),
		// In a namespace of its own, a command could rename what is a mount point here.
		on(
			unix.SYS_UNSHARE,
			forbid,
			has(0, unix.CLONE_NEWUSER),
		),
		on(unix.SYS_CLONE, forbid, has(0, unix.CLONE_NEWUSER)),
		// A filter cannot see what these are asked to do. Programs fall back to the older calls.
		on(unix.SYS_CLONE3, absent),
		on(unix.SYS_IO_URING_SETUP, absent),
	))
}

// nativeFilter adds the clauses that close the kernel's own keyring, and the calls of other architectures.
func nativeFilter(own []clause) ([]unix.SockFilter, error) {
	arch, known := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !known {
		return nil, errors.New("there is no system call filter for " + runtime.GOARCH)
	}
	const x32 = 0x40000000
	return compile(arch, append(own,
		clause{[]test{{callOffset, x32, x32}}, absent},
		on(unix.SYS_KEYCTL, absent), on(unix.SYS_ADD_KEY, absent), on(unix.SYS_REQUEST_KEY, absent),
	)), nil
}

func compile(arch uint32, clauses []clause) []unix.SockFilter {
	const (
		load   = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		mask   = unix.BPF_ALU | unix.BPF_AND | unix.BPF_K
		equals = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		answer = unix.BPF_RET | unix.BPF_K
	)
	// Another architecture numbers its calls differently, and would slip past every clause.
	program := []unix.SockFilter{{Code: load, K: archOffset}, {Code: equals, K: arch, Jt: 1}, {Code: answer, K: absent}}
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
