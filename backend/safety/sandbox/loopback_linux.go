package sandbox

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The kernel's seccomp_notif, seccomp_notif_addfd and seccomp_notif_resp.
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
	_ = raw.Read(func(file uintptr) (done bool) {
		for waiting(file) {
			supplySocket(file)
		}
		return false
	})
}

func waiting(requests uintptr) bool {
	for {
		files := []unix.PollFd{{Fd: int32(requests), Events: unix.POLLIN}}
		if _, err := unix.Poll(files, 0); !errors.Is(err, unix.EINTR) {
			return files[0].Revents&unix.POLLIN != 0
		}
	}
}

func supplySocket(requests uintptr) {
	var asked request
	if _, err := control(requests, unix.SECCOMP_IOCTL_NOTIF_RECV, &asked); err != nil {
		return // the caller is gone
	}
	flags := int(asked.args[1])
	answer := response{id: asked.id, errno: -int32(unix.EACCES)}
	if socket, err := unix.Socket(
		unix.AF_INET,
		unix.SOCK_STREAM|unix.SOCK_CLOEXEC|flags&unix.SOCK_NONBLOCK,
		0,
	); err == nil {
		if unix.BindToDevice(socket, "lo") == nil {
			given := delivery{id: asked.id, file: uint32(socket), flagsForChild: uint32(flags & unix.SOCK_CLOEXEC)}
			if number, err := control(requests, unix.SECCOMP_IOCTL_NOTIF_ADDFD, &given); err == nil {
				answer = response{id: asked.id, result: int64(number)}
			}
		}
		_ = unix.Close(socket)
	}
	_, _ = control(requests, unix.SECCOMP_IOCTL_NOTIF_SEND, &answer)
}

func control[T any](file, operation uintptr, argument *T) (uintptr, error) {
	result, _, errno := unix.Syscall(unix.SYS_IOCTL, file, operation, uintptr(unsafe.Pointer(argument)))
	if errno != 0 {
		return 0, errno
	}
	return result, nil
}
