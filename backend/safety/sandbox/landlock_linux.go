package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/unix"

	"gander/backend/platform/process"
)

// The versions of Landlock that brought each control.
const (
	abiPorts       = 4
	abiScopes      = 6
	abiUnixSockets = 9
)

const (
	readRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	// writeRights are all the rights of version 3. Devices need no more, since only harmless ones can be opened.
	writeRights = unix.LANDLOCK_ACCESS_FS_TRUNCATE<<1 - 1
	// fileRights are the rights that apply to anything but a folder.
	fileRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE |
		unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
)

func landlockVersion() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

func (j job) startLandlock() (*process.Tree, error) {
	rules, err := newRuleset(landlockVersion())
	if err != nil {
		return nil, err
	}
	defer rules.Close()
	port, err := j.proxy.Listen()
	if err != nil {
		return nil, err
	}
	j.layout.hideDevices()
	if err := errors.Join(rules.allowLayout(j.layout), rules.allowPort(port)); err != nil {
		return nil, err
	}
	j.command.Env = append(j.command.Env, proxyEnv(port)...)
	tree, requests, err := j.startHelper(Landlock, nil, rules.File)
	if err != nil {
		return nil, err
	}
	go supplySockets(requests)
	go func() {
		<-tree.Exited()
		// Closing only ends supplySockets.
		_ = requests.Close()
	}()
	return tree, nil
}

// hideDevices hides all devices but the harmless ones.
func (l *layout) hideDevices() {
	l.set(hidden, "/dev")
	l.set(writable, "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
}

// enterLandlock runs in the helper. It returns the file on which the command asks for sockets.
func enterLandlock() (int, error) {
	if err := restrictSelf(rulesFile); err != nil {
		return 0, err
	}
	filter, err := newFilter(landlockFilter(landlockVersion()))
	if err != nil {
		return 0, err
	}
	return installFilter(filter, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
}

// restrictSelf applies the ruleset with this file descriptor to the calling thread.
func restrictSelf(rules uintptr) error {
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules, 0, 0); errno != 0 {
		return os.NewSyscallError("landlock_restrict_self", errno)
	}
	return nil
}

// landlockFilter closes what Landlock leaves open.
func landlockFilter(version int) []clause {
	filter := []clause{
		on(unix.SYS_SOCKET, notify, inFamily(unix.AF_INET), ofType(unix.SOCK_STREAM)),
		// With a listener of its own, the command could answer in Gander's place.
		on(unix.SYS_SECCOMP, forbid, has(1, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)),
		// These connect without a check of the port.
		on(unix.SYS_SENDTO, forbid, has(3, unix.MSG_FASTOPEN)),
		on(unix.SYS_SENDMSG, forbid, has(2, unix.MSG_FASTOPEN)),
		on(unix.SYS_SENDMMSG, forbid, has(3, unix.MSG_FASTOPEN)),
		// These reach memory and queues that other programs share.
		on(unix.SYS_SHMAT, forbid),
		on(unix.SYS_MSGSND, forbid),
		on(unix.SYS_MSGRCV, forbid),
		// A daemon stays in the session, and so ends with the command.
		on(unix.SYS_SETSID, fakeSuccess),
	}
	if version >= abiUnixSockets {
		return append(filter, on(unix.SYS_SOCKET, allow, inFamily(unix.AF_UNIX)))
	}
	// One of a pair of datagram sockets could still send to any address.
	return append(filter,
		on(unix.SYS_SOCKETPAIR, allow, inFamily(unix.AF_UNIX), ofType(unix.SOCK_STREAM)),
		on(unix.SYS_SOCKETPAIR, allow, inFamily(unix.AF_UNIX), ofType(unix.SOCK_SEQPACKET)),
		on(unix.SYS_SOCKETPAIR, forbid))
}

// A ruleset denies all that it was not told to allow.
type ruleset struct{ *os.File }

func newRuleset(version int) (ruleset, error) {
	if version < abiPorts {
		const tooOld = "this kernel has version %d, and keeping a command off the network takes %d (Linux 6.7)"
		return ruleset{}, fmt.Errorf(tooOld, version, abiPorts)
	}
	handled := unix.LandlockRulesetAttr{
		Handled_access_fs:  writeRights,
		Handled_access_net: unix.LANDLOCK_ACCESS_NET_BIND_TCP | unix.LANDLOCK_ACCESS_NET_CONNECT_TCP,
	}
	if version >= abiScopes {
		handled.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL
	}
	if version >= abiUnixSockets {
		// The command can still connect to its own sockets.
		handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	}
	return createRuleset(handled)
}

func createRuleset(handled unix.LandlockRulesetAttr) (ruleset, error) {
	file, _, errno := unix.Syscall(
		unix.SYS_LANDLOCK_CREATE_RULESET,
		uintptr(unsafe.Pointer(&handled)),
		unsafe.Sizeof(handled),
		0,
	)
	if errno != 0 {
		return ruleset{}, os.NewSyscallError("landlock_create_ruleset", errno)
	}
	return ruleset{os.NewFile(file, "ruleset")}, nil
}

// allowLayout adds a layout's rules. Landlock has no exceptions to a right, so a folder on the way to a stricter rule
// gets no right, and its other entries get theirs one by one. Nothing can be made or renamed in such a folder.
func (r ruleset) allowLayout(l *layout) error {
	rules := l.rules()
	// strictest holds the least access beneath each folder that has rules beneath it.
	strictest := map[string]access{}
	for _, rule := range rules {
		for _, folder := range parents(rule.path) {
			if known, found := strictest[folder]; !found || rule.access < known {
				strictest[folder] = rule.access
			}
		}
	}
	rights := map[access]uint64{readable: readRights, writable: writeRights}
	var allowTree func(path string, access access) error
	allowTree = func(path string, access access) error {
		if beneath, found := strictest[path]; !found || beneath >= access {
			return r.allowPath(path, rights[access])
		}
		// What cannot be listed stays denied.
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			if child := filepath.Join(path, entry.Name()); l.access(child) == access {
				if err := allowTree(child, access); err != nil {
					return err
				}
			}
		}
		return nil
	}
	var err error
	for _, rule := range rules {
		if rule.access == hidden {
			continue
		}
		err = errors.Join(err, allowTree(rule.path, rule.access))
		// A chat's folder must be listable, though that shows the names in its hidden folders too.
		if rule.path != "/" {
			err = errors.Join(err, r.allowPath(rule.path, unix.LANDLOCK_ACCESS_FS_READ_DIR))
		}
	}
	return err
}

func (r ruleset) allowPath(path string, rights uint64) error {
	file, err := os.OpenFile(path, unix.O_PATH|unix.O_NOFOLLOW, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.IsDir() {
		rights &= fileRights
	}
	if rights == 0 {
		return nil
	}
	beneath := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(file.Fd())}
	return r.add(unix.LANDLOCK_RULE_PATH_BENEATH, unsafe.Pointer(&beneath))
}

func (r ruleset) allowPort(port int) error {
	// These are the kernel's LANDLOCK_RULE_NET_PORT and landlock_net_port_attr.
	const portRule = 2
	attributes := struct{ rights, port uint64 }{rights: unix.LANDLOCK_ACCESS_NET_CONNECT_TCP, port: uint64(port)}
	return r.add(portRule, unsafe.Pointer(&attributes))
}

func (r ruleset) add(ruleType uintptr, rule unsafe.Pointer) error {
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, r.Fd(), ruleType, uintptr(rule), 0, 0, 0); errno != 0 {
		return os.NewSyscallError("landlock_add_rule", errno)
	}
	return nil
}
