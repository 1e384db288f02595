package shellscan

import (
	"slices"
	"strings"
)

const (
	// unbounded programs can be made to do anything, or do a harm that must be seen each time.
	unbounded = wrappers + " " + administrators + " " + deleters + " " + stoppers + " eval source . watch trap alias cmd start " +
		"open xdg-open find awk gawk mawk sed ed ex vi vim nvim emacs less man ssh nc ncat netcat socat telnet sftp ftp dd truncate " +
		"parallel flock chroot strace gdb script screen tmux expect at crontab sqlite3 psql mysql r foreach new-object add-type " +
		"invoke-command start-job import-module set-alias new-alias set-variable set-item set shopt hash enable printf read test [ " +
		"sort rg uniq mshta rundll32 regsvr32 wmic forfiles schtasks reg timeit pdb code runpy"
	// suites take a subcommand, and each is a program of its own.
	suites = "git gh npm pnpm yarn bun deno pip pip3 pipx uv poetry conda cargo go dotnet gem bundle composer mvn gradle " +
		"make just rake brew apt apt-get dnf winget choco scoop docker podman kubectl helm terraform aws gcloud az rclone " +
		"systemctl launchctl defaults diskutil swift flutter openssl"
	// openEnded subcommands run whatever follows them, or arrange for that.
	openEnded = "exec x dlx eval config alias api shell submodule bisect filter-branch difftool mergetool"
)

var (
	plainWord = lazy(`^[\w./\\~@][\w./\\:@+-]*$`)
	// runsAnother matches the options by which programs commonly take a command.
	runsAnother = lazy(
		`(?i)^--?([\w-]*-)?(exec\w*|toolexec|eval|command|cmd|program|shell|rsh|editor|pager|filter|engine|action|pack|config|require|call|ldflags|vettool)(=|$)`,
		`^ext::`,
	)
)

// prefix returns the words of a call for which an "always" could be given, or "".
func (r *reader) prefix(c call) string {
	if c.is(pathCmdlets) || c.is(printingCmdlets) || c.method || c.hidesMore() {
		return ""
	}
	length := c.prefixLength()
	if length < 0 || length > len(c.args) {
		return ""
	}
	words := append([]word{c.name}, c.args[:length]...)
	if slices.ContainsFunc(
		words,
		func(w word) bool { return w.open || w.text != "-m" && !plainWord().MatchString(w.text) },
	) {
		return ""
	}
	// In another folder, the same name is another script.
	if r.folder != "" && (c.foreign || c.interprets()) {
		return ""
	}
	return strings.Join(texts(words), " ")
}

func (c call) interprets() bool {
	return c.is(shells+" powershell pwsh") || interpreter().MatchString(c.program) && !c.is(suites)
}

// hidesMore reports whether the arguments could make the program do what its name does not suggest.
func (c call) hidesMore() bool {
	for i, arg := range c.args {
		isMessage := i > 0 && c.is("git") && among("-m -am --message", c.arg(i-1)) && !arg.splits
		if !isMessage &&
			(arg.block || arg.splits || arg.loose() && !strings.HasPrefix(arg.text, "*.") || runsAnother().MatchString(arg.value)) {
			return true
		}
	}
	return c.is("tar") && c.has("-I -F") || c.is("rsync") && c.has("-e") || c.is("scp") && c.has("-S -o -F") ||
		c.is("pandoc") &&
			c.has(
				"-F -L",
			) || c.is("zip") && c.has("-T") || c.is("curl") && c.has("-K") || c.is("wget") && c.has("-e") ||
		c.is("git") && (c.arg(0) == "rebase" && c.has("-x --exec") || c.arg(0) == "clone" && c.has("-c -u --config") ||
			c.arg(0) == "grep" && c.has("-O") || c.has("--upload-pack --receive-pack --output"))
}

// prefixLength returns how many arguments belong to the prefix, or -1 if no number would do.
func (c call) prefixLength() int {
	switch first := c.arg(0); {
	case c.interprets() && first == "-m", first == "run" && c.is("uv poetry pipx conda"):
		return c.launchedAt(1)
	case c.is("npx pnpx bunx uvx"):
		return c.launchedAt(0)
	case c.is(unbounded), c.interprets() && (!strings.Contains(first, ".") || strings.HasPrefix(first, "/dev/")):
		return -1
	case c.interprets():
		return 1
	case !c.is(suites), c.is("make") && len(c.args) == 0:
		return 0
	case among(openEnded, first),
		c.is("docker podman kubectl") && (among("run create", first) || among("run exec", c.arg(1))):
		return -1
	case among("run run-script compose", first) && !c.is("cargo dotnet swift flutter"),
		c.is("gh aws gcloud az"),
		c.is("uv") && among("pip tool", first):
		if among(openEnded+" run", c.arg(1)) {
			return -1
		}
		return 2
	}
	return 1
}

// launchedAt is prefixLength for a call whose argument i names the program that does the work.
func (c call) launchedAt(i int) int {
	if i >= len(c.args) {
		return -1
	}
	length := newCall(c.args[i:], word{}, false).prefixLength()
	if length < 0 {
		return -1
	}
	return i + 1 + length
}
