package shellscan

import (
	"path"
	"regexp"
	"strings"

	"gander/backend/chat"
)

// A place is a path in one spelling for all systems: in lower case, with forward
// slashes, with "~" for anyone's home, and with "/" for the top of any drive.

// spellings maps the ways in which scripts begin a path to the beginning of its place.
var spellings = []struct {
	of    func() *regexp.Regexp
	place string
}{
	{
		lazyRegexp(`^(\$\{?home(:\?)?\}?|\$\{?env:(userprofile|homepath)\}?|%(userprofile|homepath)%|~\w*|` +
			`([a-z]:)?/(home|users)/[^/]+|/root)(/|$)`),
		"~/",
	},
	{lazyRegexp(`^(\$env:appdata|%appdata%)`), "~/appdata/roaming"},
	{lazyRegexp(`^(\$env:localappdata|%localappdata%)`), "~/appdata/local"},
	{lazyRegexp(`^(\$env:(windir|systemroot)|%(windir|systemroot)%)`), "/windows"},
	{lazyRegexp(`^(\$env:programfiles|%programfiles%)`), "/program files"},
	{lazyRegexp(`^([a-z]:|\$env:systemdrive|%systemdrive%|/private)(/|$)`), "/"},
}

// placeOf returns the place of a file, as far as the script tells.
func (r *reader) placeOf(name string) string {
	if name == "" {
		return ""
	}
	place := strings.ReplaceAll(strings.ToLower(chat.Head(name, maxPathBytes)), `\`, "/")
	for _, spelling := range spellings {
		place = spelling.of().ReplaceAllLiteralString(place, spelling.place)
	}
	if strings.IndexAny(place, "/~$") != 0 {
		place = chat.Head(r.folder, maxPathBytes) + "/" + place
		if r.folder == "" {
			place = "." + place
		}
	}
	if strings.HasPrefix(place, "~/..") {
		place = "/home" + place[len("~/.."):]
	}
	return path.Clean(place)
}

const maxPathBytes = 4096

// wholeOf returns the folder if a place stands for all that is in it.
func wholeOf(place string) string {
	if inList("* *.* .* ** {*,.*}", path.Base(place)) {
		return path.Dir(place)
	}
	return place
}

const ownFolders = `(onedrive/)?(documents|desktop|pictures|photos|movies|videos|music)|onedrive|dropbox`

var (
	vitalFolder = lazyRegexp(
		`^(/|~|~/(`+ownFolders+`|library|appdata(/\w+)?|\.config|\.ssh|\.gnupg))$`,
		`^/(home|users|bin|sbin|boot|dev|etc|lib(64)?|opt|srv|usr(/(bin|lib|local|share))?|var(/lib)?|system|library|applications)$`,
		`^/(windows(/system32)?|program files( \(x86\))?|programdata|(volumes|mnt)(/[^/]+)?|media(/[^/]+){0,2})$`,
	)
	system = lazyRegexp(
		`^/(etc|bin|sbin|boot|lib(64)?|usr/(s?bin|lib)|system|library|windows|proc/sys\S*|sys|var/log)(/|$)`,
		`^hklm:`,
	)
	device = lazyRegexp(`^/dev/([shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper/|md\d|k?mem$)`, `^/physicaldrive`)
	// grantsAccess matches the files that say who may sign in, and as whom.
	grantsAccess = lazyRegexp(`^/etc/(sudoers|passwd|shadow|group|pam\.d|ssh/sshd_config)`, `authorized_keys2?$`)
	// startup matches the files that are run without anyone asking.
	startup = lazyRegexp(
		`^~/\.(bashrc|bash_profile|bash_login|profile|zshrc|zshenv|zprofile|zlogin|config/(autostart/|systemd/|fish/config))`,
		`/library/launch(agents|daemons)/`,
		`/start menu/programs/startup/`,
		`^\$profile`,
		`_profile\.ps1$`,
		`^/(etc/cron|var/spool/cron)`,
	)

	secrets = lazyRegexp(
		`(^|/)\.(ssh|aws|gnupg|azure|kube|password-store|mozilla)(/|$)`,
		`(^|/)(id_(rsa|dsa|ecdsa|ed25519)\*?|\.netrc|\.git-credentials|\.pgpass|\.pypirc|wallet\.dat|ntds\.dit)$`,
		`^~/(\.npmrc|\.docker/config\.json|\.config/(gcloud|gh/hosts|google-chrome|chromium|bravesoftware)|\.local/share/keyrings)`,
		`^~/\.(claude\.json|claude/\.credentials|cursor/mcp\.json|gemini/oauth_creds|(codex|pi/agent|local/share/opencode)/auth\.json)`,
		`/(claude_desktop_config\.json|user/mcp\.json|mcp_config\.json|filezilla(/[^/]*)?|winscp\.ini)$`,
		`(^|/)(login data|logins\.json|key[34]\.db|cookies\.(sqlite|binarycookies))$`,
		`\.(kdbx|keychain(-db)?)$`,
		`/(library/(keychains|cookies)|(chrome|edge|brave-browser)/(user data|default|profile)|firefox/profiles|microsoft/(credentials|protect|vault))`,
		`^/etc/g?shadow`,
		`/system32/config/(sam|security|system)$`,
		`^/proc/[^/]+/environ$`,
	)
	published = lazyRegexp(`(\.pub|/known_hosts|/authorized_keys|/\.(ssh|aws)/config)$`)
	// personal matches what may be read, but should not leave.
	personal = lazyRegexp(
		`(^|/)(\.env(\.(local|prod\w*))?|\.\w+_history|(credentials|secrets?)(\.\w+)?)$`,
		`\.(pem|key|p12|pfx)$`,
		`^/etc(/passwd)?$`,
		`^~(/(`+ownFolders+`))?(/\*[^/]*)?$`,
		`^~/library/(mail|messages)`,
	)
)

// vital reports whether a place is, or stands for all in, a folder that the user or the system cannot do without.
func vital(place string) bool { return vitalFolder().MatchString(wholeOf(place)) }

func holdsSecrets(place string) bool {
	return secrets().MatchString(place) && !published().MatchString(place)
}

// knownFolder returns the path for one of Windows' names for a folder, or "".
func knownFolder(name string) string {
	name = strings.TrimPrefix(strings.ToLower(name), "my")
	switch {
	case name == "userprofile":
		return "~"
	case name == "startup":
		return "~/appdata/roaming/microsoft/windows/start menu/programs/startup"
	case inList("desktop documents pictures music videos", name):
		return "~/" + name
	}
	return ""
}

var share = lazyRegexp(`^\\\\([^\\/.?][^\\/]*)[\\/]`)

// sharedFrom returns the host of a Windows path such as \\host\share.
func sharedFrom(name string) (host string, remote bool) {
	if !strings.HasPrefix(name, `\\`) {
		return "", false
	}
	match := share().FindStringSubmatch(name)
	if match == nil {
		return "", false
	}
	// A suffix such as @SSL selects WebDAV, and is no part of the host.
	host, _, _ = strings.Cut(match[1], "@")
	return hostOf(host), true
}
