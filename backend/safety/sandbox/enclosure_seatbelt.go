//go:build !linux

package sandbox

// enclosureBase allows all that is not denied, since a program that the user has installed may need any of the system's
// services.
const enclosureBase = "(version 1)\n(allow default)\n"

// systemFolders hold what programs need in order to run. /System is not named whole, since the user's files lie in it
// too.
var systemFolders = []string{
	"/System/Library", "/System/Applications", "/System/Cryptexes", "/System/iOSSupport", "/System/Volumes/Preboot",
	"/Library", "/Applications",
	"/usr", "/bin", "/sbin", "/etc", "/opt", "/nix", "/dev",
	"/var/db", "/var/run", "/var/select",
}

// enclosureStrict closes the keychain, the clipboard, the control of other apps, and their sockets. It leaves open
// mDNSResponder, which resolves names, and trustd, which checks certificates. No program starts unless it can open the
// root folder.
const enclosureStrict = `(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))
(allow file-read* (literal "/"))
(deny file-read* file-write* (regex #"^/dev/ttys"))
(allow file-write-data
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/stdout") (literal "/dev/stderr") (subpath "/dev/fd"))
(deny system-fcntl (fcntl-command 80 110))
(deny appleevent-send job-creation)
(deny signal)
(allow signal (target same-sandbox))
(deny mach-lookup
  (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc") (global-name "com.apple.pasteboard.1"))
(deny network-outbound (remote unix-socket))
(allow network-outbound (literal "/private/var/run/mDNSResponder") (literal "/private/var/run/syslog"))
`

// enclosureNoScreen forbids opening apps, since those would run outside the sandbox.
const enclosureNoScreen = "(deny lsopen)\n"

// seatbeltArgs returns the arguments that go before an enclosed program.
func (e enclosureJob) seatbeltArgs() []string {
	profile := newSeatbeltProfile(enclosureBase, e.layout.rules(), e.layout.pins())
	if !e.Strict {
		// A path resolves only if the folders on its way can be examined.
		return profile.args("(allow file-read-metadata (vnode-type DIRECTORY))\n")
	}
	profile.text.WriteString(enclosureStrict)
	for _, own := range realPaths([]string{e.Home, e.Temp}) {
		profile.add("(allow network-outbound (remote unix-socket (subpath PATH)))", own)
	}
	if e.Screen {
		return profile.args("")
	}
	return profile.args(enclosureNoScreen)
}
