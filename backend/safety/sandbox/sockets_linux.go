package sandbox

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These are the kernel's seccomp_notif, seccomp_notif_addfd and seccomp_notif_resp.
type (
	request struct {
		id   uint64
		_    [24]byte
		args [6]uint64
	}
	delivery struct {
		id                        uint64
		_, file, _, flagsForChild uint32
	}
	response struct {
		id     uint64
		result int64
		errno  int32
		_      uint32
	}
)

// supplySockets makes a command's TCP sockets for it, until requests is closed. Landlock allows
// the proxy's port on every host, so each is tied to the loopback device, which only a capability could undo.
func supplySockets(requests *os.File) {
	raw, err := requests.SyscallConn()
	if err != nil {
		return
	}
	// Read ends with an error when requests is closed, which is the normal end.
	_ = raw.Read(func(file uintptr) (done bool) {
		for hasRequest(file) {
			supplySocket(file)
		}
		return false
	})
}

func hasRequest(requests uintptr) bool {
	for {
		files := []unix.PollFd{{Fd: int32(requests), Events: unix.POLLIN}}
		if _, err := unix.Poll(files, 0); !errors.Is(err, unix.EINTR) {
			return files[0].Revents&unix.POLLIN != 0
		}
	}
}

// supplySocket answers one request for a socket, with a socket or with EACCES.
func supplySocket(requests uintptr) {
	var asked request
	if _, err := ioctl(requests, unix.SECCOMP_IOCTL_NOTIF_RECV, &asked); err != nil {
		// The thread that asked has gone.
		return
	}
	answer := response{id: asked.id, errno: -int32(unix.EACCES)}
	if number, err := deliverSocket(requests, asked); err == nil {
		answer = response{id: asked.id, result: int64(number)}
	}
	// This fails only if the thread that asked has gone meanwhile.
	_, _ = ioctl(requests, unix.SECCOMP_IOCTL_NOTIF_SEND, &answer)
}

// deliverSocket gives the command a socket that is tied to the loopback device, and returns its descriptor there.
func deliverSocket(requests uintptr, asked request) (uintptr, error) {
	flags := int(asked.args[1])
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|flags&unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return 0, err
	}
	// The command gets a copy, and nothing is written to this one.
	defer func() { _ = unix.Close(socket) }()
	if err := unix.BindToDevice(socket, "lo"); err != nil {
		return 0, err
	}
	given := delivery{id: asked.id, file: uint32(socket), flagsForChild: uint32(flags & unix.SOCK_CLOEXEC)}
	return ioctl(requests, unix.SECCOMP_IOCTL_NOTIF_ADDFD, &given)
}

func ioctl[T any](file, operation uintptr, argument *T) (uintptr, error) {
	result, _, errno := unix.Syscall(unix.SYS_IOCTL, file, operation, uintptr(unsafe.Pointer(argument)))
	if errno != 0 {
		return 0, errno
	}
	return result, nil
}
