package sandbox

import (
	"fmt"
	"strings"
)

// Nothing here names the keychain, Apple Events, launch services, the pasteboard or DNS, so all are denied.
const seatbeltBase = `(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow ipc-posix-sem)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name-prefix "kern.max") (sysctl-name-prefix "kern.proc.pid.") (sysctl-name-prefix "sysctl.proc_")
  (sysctl-name "kern.argmax") (sysctl-name "kern.boottime") (sysctl-name "kern.hostname") (sysctl-name "kern.ngroups")
  (sysctl-name "kern.secure_kernel") (sysctl-name "kern.usrstack64") (sysctl-name "kern.version") (sysctl-name "vm.loadavg"))
`

// The other devices include the user's terminals. Two fcntl calls can alter a file that is open
// only for reading. A path resolves only if the folders and links on its way can be examined.
const seatbeltEnd = `(deny file-read* file-write* (subpath "/dev"))
(allow file-read* file-write-data
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/random") (literal "/dev/urandom")
  (literal "/dev/stdin") (literal "/dev/stdout") (literal "/dev/stderr") (subpath "/dev/fd"))
(deny system-fcntl (fcntl-command 80 110))
(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))
(allow network-outbound (remote tcp "localhost:%d"))
`

// seatbeltArgs returns the words that go before a command. In a profile the last
// rule that matches decides. Paths go in as parameters, so no name can add a rule.
func seatbeltArgs(rules []rule, pins []string, proxyPort int) []string {
	args := []string{"/usr/bin/sandbox-exec"}
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	add := func(form, path string) {
		name := fmt.Sprint("P", len(args)/2)
		args = append(args, "-D", name+"="+path)
		profile.WriteString(strings.ReplaceAll(form, "PATH", `(param "`+name+`")`) + "\n")
	}
	forms := map[access]string{
		hidden:   "(deny file-read* file-write* (subpath PATH))",
		readable: "(allow file-read* (subpath PATH)) (deny file-write* (subpath PATH))",
		writable: "(allow file-read* file-write* (subpath PATH))",
	}
	for _, rule := range rules {
		add(forms[rule.access], rule.path)
	}
	for _, pin := range pins {
		add("(deny file-write-unlink (literal PATH))", pin)
	}
	fmt.Fprintf(&profile, seatbeltEnd, proxyPort)
	return append(args, "-p", profile.String(), "--")
}
