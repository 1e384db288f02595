package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"gander/backend/platform/process"
)

// helperFlag starts Gander's program as the helper. The helper gives up its rights, hands Gander the one file that
// leads to the network, and then becomes the command.
const helperFlag = "--enter-sandbox"

// These are the file descriptors that the sandbox starts with.
const (
	replyFile = 3 + iota
	// rulesFile holds Landlock's ruleset, or the filter for bubblewrap.
	rulesFile
)

// setUpLimit ends the wait for the helper, since mounting can hang on a network drive that is gone.
const setUpLimit = 30 * time.Second

// init acts as the helper, if the program was started as that. Go runs init on one thread, and the restrictions apply
// to one thread.
func init() {
	if len(os.Args) > 4 && os.Args[1] == helperFlag {
		program := os.Args[3]
		if err := confine(Kind(os.Args[2])); err != nil {
			fmt.Fprintln(os.Stderr, "cannot enter the sandbox:", err)
		} else {
			// Exec returns only if it fails.
			err := unix.Exec(program, os.Args[4:], os.Environ())
			fmt.Fprintf(os.Stderr, "%s: %v\n", program, err)
		}
		os.Exit(126)
	}
}

func confine(kind Kind) error {
	err := errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), dropCapabilities(), closeOnExec())
	if err != nil {
		return err
	}
	enter := enterBubblewrap
	if kind == Landlock {
		enter = enterLandlock
	}
	file, err := enter()
	if err != nil {
		return err
	}
	return unix.Sendmsg(replyFile, []byte{0}, unix.UnixRights(file), nil, 0)
}

func dropCapabilities() error {
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}

// closeOnExec keeps all but the standard files from the command. That includes any that Gander itself inherited, which
// would lead outside the sandbox.
func closeOnExec() error {
	entries, err := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		if file, err := strconv.Atoi(entry.Name()); err == nil && file >= replyFile {
			unix.CloseOnExec(file)
		}
	}
	return err
}

// startHelper runs the command through the wrapper and the helper, and returns the file that the helper hands over.
func (j job) startHelper(kind Kind, wrapper []string, rules *os.File) (*process.Tree, *os.File, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	ours := os.NewFile(uintptr(pair[0]), "reply")
	theirs := os.NewFile(uintptr(pair[1]), "reply")
	defer ours.Close()
	j.command.ExtraFiles = []*os.File{theirs, rules}
	helperArgs := []string{j.helper, helperFlag, string(kind), j.command.Path}
	j.command.Args = slices.Concat(wrapper, helperArgs, j.command.Args)
	j.command.Path = j.command.Args[0]
	tree, err := startOnOwnThread(j.command)
	// The child has its own copy of this end, and nothing was written to ours.
	_ = theirs.Close()
	if err != nil {
		return nil, nil, err
	}
	file, err := receive(ours)
	if err != nil {
		tree.Kill()
		return nil, nil, fmt.Errorf("the sandbox was not set up: %w", err)
	}
	return tree, file, nil
}

// startOnOwnThread starts a command on a thread that lives as long as it does. Bubblewrap's --die-with-parent watches
// the parent's thread, which Go might otherwise end at any time.
func startOnOwnThread(command *exec.Cmd) (tree *process.Tree, err error) {
	started := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		tree, err = process.Start(command)
		close(started)
		if err == nil {
			<-tree.Exited()
		}
	}()
	<-started
	return tree, err
}

// receive returns the file that the helper sends over a Unix socket.
func receive(from *os.File) (*os.File, error) {
	connection, err := net.FileConn(from)
	if err != nil {
		return nil, err
	}
	defer connection.Close()
	// This fails only on a closed connection, which the read reports.
	_ = connection.SetDeadline(time.Now().Add(setUpLimit))
	control := make([]byte, unix.CmsgSpace(4))
	_, size, _, _, err := connection.(*net.UnixConn).ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:size])
	if len(messages) != 1 {
		return nil, errors.Join(errors.New("the helper sent no file"), err)
	}
	files, err := unix.ParseUnixRights(&messages[0])
	if len(files) != 1 {
		return nil, errors.Join(errors.New("the helper sent no file"), err)
	}
	// Only a file that does not block can be closed while it is waited for.
	err = unix.SetNonblock(files[0], true)
	return os.NewFile(uintptr(files[0]), "sandbox"), err
}
