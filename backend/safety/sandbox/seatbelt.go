package sandbox

import (
	"fmt"
	"slices"
	"strings"
)

// seatbeltBase begins a command's profile. It does not name the keychain, Apple Events, launch services, the
// pasteboard, trustd or DNS, so all of those are denied.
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

// seatbeltEnd ends a command's profile. It denies most devices, which include the user's terminals, and two fcntl calls
// that can alter a file that is open only for reading. It lets folders and links be examined, or no path through them
// would resolve. Apple's bash keeps a here-document in /var/tmp whatever TMPDIR says, if it finds that folder writable.
const seatbeltEnd = `(deny file-read* file-write* (subpath "/dev"))
(allow file-read* file-write-data
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/random") (literal "/dev/urandom")
  (literal "/dev/stdin") (literal "/dev/stdout") (literal "/dev/stderr") (subpath "/dev/fd"))
(deny system-fcntl (fcntl-command 80 110))
(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))
(allow file-write-data (literal "/private/var/tmp"))
(allow file-read* file-write* (require-all (vnode-type REGULAR-FILE) (regex #"^/private/var/tmp/sh-thd-[0-9]+$")))
(allow network-outbound (remote tcp "localhost:%d"))
`

// seatbeltArgs returns the arguments that go before a command.
func seatbeltArgs(rules []rule, pins []string, proxyPort int) []string {
	return newSeatbeltProfile(seatbeltBase, rules, pins).args(fmt.Sprintf(seatbeltEnd, proxyPort))
}

// A seatbeltProfile is a list of rules, of which the last that matches decides.
// Paths go in as parameters, so no name can add a rule.
type seatbeltProfile struct {
	text       strings.Builder
	parameters []string
}

func newSeatbeltProfile(base string, rules []rule, pins []string) *seatbeltProfile {
	profile := &seatbeltProfile{}
	profile.text.WriteString(base)
	forms := map[access]string{
		hidden:   "(deny file-read* file-write* (subpath PATH))",
		readable: "(allow file-read* (subpath PATH)) (deny file-write* (subpath PATH))",
		writable: "(allow file-read* file-write* (subpath PATH))",
	}
	for _, rule := range rules {
		profile.add(forms[rule.access], rule.path)
	}
	for _, pin := range pins {
		profile.add("(deny file-write-unlink (literal PATH))", pin)
	}
	return profile
}

// add appends a rule, in which PATH stands for the path.
func (p *seatbeltProfile) add(form, path string) {
	name := fmt.Sprint("P", len(p.parameters)/2)
	p.parameters = append(p.parameters, "-D", name+"="+path)
	p.text.WriteString(strings.ReplaceAll(form, "PATH", `(param "`+name+`")`) + "\n")
}

// args returns the arguments that run a program under the profile, with these rules at its end.
func (p *seatbeltProfile) args(end string) []string {
	return slices.Concat([]string{"/usr/bin/sandbox-exec"}, p.parameters, []string{"-p", p.text.String() + end, "--"})
}
