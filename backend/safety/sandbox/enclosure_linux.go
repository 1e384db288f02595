package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// With this flag Gander's program restricts itself as its next argument says, and then becomes the program after that.
const enclosureFlag = "--enter-enclosure"

// systemFolders hold what programs need in order to run. Most of /var is left out, since servers keep people's files there.
var systemFolders = []string{
	"/usr",
	"/usr/local",
	"/bin",
	"/sbin",
	"/lib",
	"/lib32",
	"/lib64",
	"/libx32",
	"/etc",
	"/opt",
	"/dev",
	"/proc",
	"/sys",
	"/nix",
	"/gnu",
	"/snap",
	"/var/cache/fontconfig",
	"/var/lib/ca-certificates",
	"/var/lib/dbus",
	"/var/lib/sss/mc",
}

// restrictions are what the helper takes upon itself.
type restrictions struct {
	// Paths is the layout, unless bubblewrap has set it up already.
	Paths          map[string]access
	Strict, Screen bool
}

// In init, like the helper for commands.
func init() {
	if len(os.Args) < 4 || os.Args[1] != enclosureFlag {
		return
	}
	var wanted restrictions
	err := json.Unmarshal([]byte(os.Args[2]), &wanted)
	if err == nil {
		err = wanted.enter()
	}
	if err == nil {
		err = unix.Exec(os.Args[3], os.Args[3:], os.Environ())
	}
	fmt.Fprintf(os.Stderr, "cannot start %s in Gander's sandbox: %v\n", os.Args[3], err)
	os.Exit(126)
}

// wrapper returns the words that go before the program, and the temp folder as the program is to know it.
func (e enclosing) wrapper(kind Kind) (words []string, temp string, _ error) {
	wanted := restrictions{Strict: e.Strict, Screen: e.Screen}
	if kind == Landlock {
		wanted.Paths = e.layout.paths
		return e.helperWords(wanted), e.Temp, nil
	}
	bwrap, err := findBubblewrap()
	if err != nil {
		return nil, "", err
	}
	words = slices.Concat([]string{bwrap}, e.rights(), e.mounts(), []string{"--chdir", e.folder, "--"})
	if e.Strict {
		words = append(words, e.helperWords(wanted)...)
	}
	return words, "/tmp", nil
}

func (e enclosing) helperWords(wanted restrictions) []string {
	encoded, _ := json.Marshal(wanted) // it holds only text and numbers
	return []string{e.helper, enclosureFlag, string(encoded)}
}

// rights keep the program from looking at Gander's files through another process in /proc, which
// the kernel refuses to one in a further user namespace, or with fewer capabilities than the other.
func (e enclosing) rights() []string {
	var own [2]unix.CapUserData
	err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &own[0])
	if e.Strict || e.Nested || err != nil || own[0].Effective&(1<<unix.CAP_SYS_ADMIN) == 0 {
		return []string{"--unshare-user-try", "--cap-drop", "ALL"}
	}
	// Root keeps its way to other accounts' files, and with the last of these can set up a further sandbox.
	return []string{
		"--cap-drop",
		"ALL",
		"--cap-add",
		"CAP_DAC_OVERRIDE",
		"--cap-add",
		"CAP_FOWNER",
		"--cap-add",
		"CAP_CHOWN",
		"--cap-add",
		"CAP_SETFCAP",
	}
}

func (e enclosing) mounts() []string {
	if e.Strict {
		e.hideSockets()
		// The temp folder is the program's own, and in memory. The system's /proc stays, since the process ids do.
		args := without(mounts(e.layout), "--remount-ro", "/tmp")
		return without(args, "--proc", "/proc")
	}
	args, seal := ruleMounts(e.layout)
	return slices.Concat(
		[]string{"--dev-bind", "/", "/"},
		args,
		seal,
		pinMounts(e.layout.pins()),
		[]string{"--bind", "/dev/shm", "/dev/shm"},
	)
}

// hideSockets covers those of running programs, apart from the ones that the program has been given.
func (e enclosing) hideSockets() {
	for _, socket := range realPaths(boundSockets()) {
		_, named := e.layout.paths[socket]
		given := named || within(socket, realPaths([]string{e.Home})) ||
			e.Screen && within(socket, []string{"/tmp/.X11-unix"})
		if !given {
			e.layout.set(hidden, socket)
		}
	}
}

// without takes an option and its value out of bubblewrap's arguments.
func without(args []string, option, value string) []string {
	for i := range len(args) - 1 {
		if args[i] == option && args[i+1] == value {
			return slices.Delete(args, i, i+2)
		}
	}
	return args
}

func (r restrictions) enter() error {
	runtime.LockOSThread() // rights belong to a thread
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	version := landlockVersion()
	if err := r.enterLandlock(version); err != nil {
		return err
	}
	if !r.Strict {
		return nil
	}
	var nothing [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &nothing[0]); err != nil {
		return err
	}
	return r.enterFilter(version)
}

// enterLandlock also serves inside bubblewrap, where it closes the sockets that have no path, such as the screen's.
func (r restrictions) enterLandlock(version int) error {
	var handled unix.LandlockRulesetAttr
	if r.Strict && version >= abiScopes {
		handled.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL
	}
	if r.Paths != nil {
		handled.Handled_access_fs = writeRights
		if r.Strict && version >= abiUnixSockets {
			handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
		}
	}
	if handled.Scoped == 0 && r.Paths == nil {
		return nil
	}
	rules, err := createRuleset(handled)
	if err != nil {
		return err
	}
	defer rules.Close()
	if r.Paths != nil {
		if err := r.allowPaths(rules, version); err != nil {
			return err
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules.Fd(), 0, 0); errno != 0 {
		return os.NewSyscallError("landlock_restrict_self", errno)
	}
	return nil
}

func (r restrictions) allowPaths(rules ruleset, version int) error {
	l := &layout{paths: maps.Clone(r.Paths)}
	if !r.Strict {
		// The folders on the way to a hidden one, such as the home folder, can at least be listed.
		return errors.Join(rules.allowLayout(l), rules.allowPath("/", unix.LANDLOCK_ACCESS_FS_READ_DIR))
	}
	l.hideDevices()
	err := rules.allowLayout(l)
	if r.Screen && version >= abiUnixSockets {
		for _, path := range realPaths(Enclosure{Screen: true}.desktop(os.Environ())) {
			err = errors.Join(err, rules.allowSockets(path))
		}
	}
	return err
}

// allowSockets lets the program connect to the socket at a path, or to those in a folder.
func (r ruleset) allowSockets(path string) error {
	file, err := os.OpenFile(path, unix.O_PATH, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	beneath := unix.LandlockPathBeneathAttr{
		Allowed_access: unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX,
		Parent_fd:      int32(file.Fd()),
	}
	return r.add(unix.LANDLOCK_RULE_PATH_BENEATH, unsafe.Pointer(&beneath))
}

// enterFilter closes the kernel's keyring, and the desktop's sockets where Landlock is too old to.
// It leaves namespaces alone, since a browser needs them for its own sandbox.
func (r restrictions) enterFilter(version int) error {
	var clauses []clause
	if r.Paths != nil && version < abiUnixSockets && !r.Screen {
		clauses = append(
			clauses,
			on(unix.SYS_SOCKET, forbid, inFamily(unix.AF_UNIX)),
			on(unix.SYS_IO_URING_SETUP, absent),
		)
	}
	filter, err := nativeFilter(clauses)
	if err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(
		unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER,
		0,
		uintptr(unsafe.Pointer(&program)),
	); errno != 0 {
		return os.NewSyscallError("seccomp", errno)
	}
	return nil
}
