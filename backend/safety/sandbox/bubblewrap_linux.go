package sandbox

import (
	"encoding/binary"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"gander/backend/platform/process"
)

// sharedMemoryName is the folder inside the temp folder that a command sees as /dev/shm.
const sharedMemoryName = "shm"

// insidePort is the proxy's port as a command sees it. The sandbox has its own network, so the port is always free.
const insidePort = 31280

// findBubblewrap takes the system's own first, since PATH may have folders that commands can write to.
func findBubblewrap() (string, error) {
	if bwrap, err := exec.LookPath("/usr/bin/bwrap"); err == nil {
		return bwrap, nil
	}
	return exec.LookPath("bwrap")
}

func (j job) startBubblewrap() (*process.Tree, error) {
	bwrap, err := findBubblewrap()
	if err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(j.command.Dir)
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return nil, err
	}
	filter, err := bubblewrapFilter()
	if err != nil {
		return nil, err
	}
	defer filter.Close()
	j.layout.set(hidden, realPaths(boundSockets())...)
	j.layout.seal(j.sealed)
	// Shared memory is a folder too, and what is moved there must be found afterwards.
	memory := filepath.Join(j.temp, sharedMemoryName)
	if err := os.Mkdir(memory, 0o700); err != nil {
		return nil, err
	}
	j.command.Env = append(j.command.Env, proxyEnv(insidePort)...)
	// --unshare-all takes the network away too, which leaves the command only the proxy.
	// There is no --new-session, because process.Start has made one already.
	wrapper := slices.Concat(
		[]string{bwrap, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"},
		[]string{"--seccomp", strconv.Itoa(rulesFile)},
		mounts(j.layout),
		[]string{"--bind", memory, "/dev/shm", "--chdir", folder, "--"},
	)

	tree, socket, err := j.startHelper(Bubblewrap, wrapper, filter)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	listener, err := net.FileListener(socket)
	if err != nil {
		tree.Kill()
		return nil, err
	}
	j.proxy.Serve(listener)
	return tree, nil
}

// bubblewrapFilter returns a file to read the filter from. Given to bubblewrap,
// it also binds the first process inside, which a command could otherwise take over.
func bubblewrapFilter() (*os.File, error) {
	var clauses []clause
	// Other families, such as a virtual machine's way to its host, know no namespaces.
	for _, family := range []uint32{unix.AF_UNIX, unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK} {
		clauses = append(clauses, on(unix.SYS_SOCKET, allow, inFamily(family)))
	}
	filter, err := newFilter(clauses)
	if err != nil {
		return nil, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	// The filter is far smaller than a pipe's buffer, so this does not block.
	return reader, binary.Write(writer, binary.NativeEndian, filter)
}

// enterBubblewrap runs in the helper. It returns a socket that listens inside,
// on which Gander serves the proxy from outside, with no relay between them.
func enterBubblewrap() (int, error) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	return socket, errors.Join(
		unix.Bind(socket, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: insidePort}),
		unix.Listen(socket, unix.SOMAXCONN))
}

// ruleMounts returns the mounts for a layout's rules below the root. The arguments in remounts make the stand-ins for
// hidden folders read-only, and must come after all mount points in them have been made.
func ruleMounts(l *layout) (args, remounts []string) {
	for _, rule := range l.rules() {
		switch {
		case rule.path == "/":
		case rule.access == writable:
			args = append(args, "--bind", rule.path, rule.path)
		case rule.access == readable:
			args = append(args, "--ro-bind", rule.path, rule.path)
		case isFolder(rule.path):
			args = append(args, "--tmpfs", rule.path)
			remounts = append(remounts, "--remount-ro", rule.path)
		default:
			// A hidden file is covered with a device, which cannot be opened on this mount.
			args = append(args, "--ro-bind", os.DevNull, rule.path)
		}
	}
	return args, remounts
}

// mounts returns all of bubblewrap's arguments for a layout.
func mounts(l *layout) []string {
	args, remounts := ruleMounts(l)
	var root []string
	switch l.paths["/"] {
	case writable:
		root = []string{"--bind", "/", "/"}
	case readable:
		root = []string{"--ro-bind", "/", "/"}
	case hidden:
		// Bubblewrap's own root is empty, and programs count on this folder.
		root = []string{"--tmpfs", "/tmp"}
		remounts = append(remounts, "--remount-ro", "/")
	}
	for _, home := range l.homes {
		if l.access(home) == hidden {
			args = append(args, "--dir", home)
		}
	}
	for link, target := range l.links {
		if l.access(link) == hidden {
			args = append(args, "--symlink", target, link)
		}
	}
	return slices.Concat(
		root,
		args,
		[]string{"--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"},
		remounts,
		pinMounts(l.pins()),
	)
}

// pinMounts keeps folders from being renamed. Linux refuses to rename a folder that has something mounted on it.
// A mount on the folder itself would make it another disk, and a file could no longer simply be moved into it.
// So the whole disk is bound a second time at /dev/shm, and the mount for /a/b goes on /dev/shm/a/b, which is the same
// folder. A last mount hides that second view from the command.
// These arguments come last, because each mount slows the binds after it.
func pinMounts(pins []string) []string {
	const view = "/dev/shm"
	args := []string{"--ro-bind", "/", view}
	for _, pin := range slices.Backward(pins) {
		args = append(args, "--tmpfs", view+pin)
	}
	return append(args, "--tmpfs", view)
}

// boundSockets lists the Unix sockets of running programs. One that
// lies outside the hidden places would take connections even if read-only.
func boundSockets() []string {
	// Without this table, the usual places of sockets are still hidden.
	table, _ := os.ReadFile("/proc/net/unix")
	var paths []string
	for line := range strings.Lines(string(table)) {
		if _, path, found := strings.Cut(line, " /"); found {
			paths = append(paths, "/"+strings.TrimSuffix(path, "\n"))
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		info, err := os.Lstat(path)
		return err != nil || info.Mode().Type() != os.ModeSocket || withinAny(path, []string{"/dev", "/proc"})
	})
}
