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

// enclosureFlag makes Gander's program restrict itself as its next argument says, and then become the program after
// that.
const enclosureFlag = "--enter-enclosure"

// systemFolders hold what programs need in order to run. Most of /var is left out, since servers keep people's files
// there.
var systemFolders = []string{
	"/usr", "/usr/local", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt",
	"/dev", "/proc", "/sys",
	"/nix", "/gnu", "/snap",
	"/var/cache/fontconfig", "/var/lib/ca-certificates", "/var/lib/dbus", "/var/lib/sss/mc",
}

// restrictions are what the helper applies to itself before it becomes the program.
type restrictions struct {
	// Paths is the layout, unless bubblewrap has set it up already.
	Paths          map[string]access
	Strict, Screen bool
}

// init acts as the helper for an enclosure, if the program was started as that.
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

// wrapper returns the arguments that go before the program, and the temp folder as the program is to know it.
func (e enclosureJob) wrapper(kind Kind) (args []string, temp string, _ error) {
	wanted := restrictions{Strict: e.Strict, Screen: e.Screen}
	if kind == Landlock {
		wanted.Paths = e.layout.paths
		return e.helperArgs(wanted), e.Temp, nil
	}
	bwrap, err := findBubblewrap()
	if err != nil {
		return nil, "", err
	}
	args = slices.Concat([]string{bwrap}, e.capabilityArgs(), e.mounts(), []string{"--chdir", e.folder, "--"})
	if e.Strict {
		args = append(args, e.helperArgs(wanted)...)
	}
	return args, "/tmp", nil
}

func (e enclosureJob) helperArgs(wanted restrictions) []string {
	// Text and numbers always encode.
	encoded, _ := json.Marshal(wanted)
	return []string{e.helper, enclosureFlag, string(encoded)}
}

// capabilityArgs returns bubblewrap's arguments for capabilities. They keep the program from reaching Gander's files
// through another process in /proc. The kernel refuses that to a process in a further user namespace, or with fewer
// capabilities than the other.
func (e enclosureJob) capabilityArgs() []string {
	var own [2]unix.CapUserData
	err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &own[0])
	if e.Strict || e.Nested || err != nil || own[0].Effective&(1<<unix.CAP_SYS_ADMIN) == 0 {
		return []string{"--unshare-user-try", "--cap-drop", "ALL"}
	}
	// Root keeps its access to other accounts' files. CAP_SETFCAP lets it set up a further sandbox.
	return []string{
		"--cap-drop", "ALL",
		"--cap-add", "CAP_DAC_OVERRIDE",
		"--cap-add", "CAP_FOWNER",
		"--cap-add", "CAP_CHOWN",
		"--cap-add", "CAP_SETFCAP",
	}
}

func (e enclosureJob) mounts() []string {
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

// hideSockets hides the Unix sockets of running programs, apart from those that the program has been given.
func (e enclosureJob) hideSockets() {
	for _, socket := range realPaths(boundSockets()) {
		_, named := e.layout.paths[socket]
		isOwn := withinAny(socket, realPaths([]string{e.Home}))
		isScreen := e.Screen && withinAny(socket, []string{"/tmp/.X11-unix"})
		if !named && !isOwn && !isScreen {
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
	// These restrictions apply to one thread, which must be the one that calls exec.
	runtime.LockOSThread()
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
	if err := dropCapabilities(); err != nil {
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
	return restrictSelf(rules.Fd())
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
		clauses = []clause{
			on(unix.SYS_SOCKET, forbid, inFamily(unix.AF_UNIX)),
			on(unix.SYS_IO_URING_SETUP, notImplemented),
		}
	}
	filter, err := nativeFilter(clauses)
	if err != nil {
		return err
	}
	_, err = installFilter(filter, 0)
	return err
}
