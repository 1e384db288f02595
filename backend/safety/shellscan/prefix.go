package shellscan

import (
	"slices"
	"strings"
)

const (
	// unbounded programs can be made to do anything, or do a harm that must be seen each time.
	unbounded = wrappers + " " + administrators + " " + deleters + " " + stoppers +
		" eval source . watch trap alias cmd start open xdg-open find awk gawk mawk sed ed ex vi vim nvim emacs " +
		"less man ssh nc ncat netcat socat telnet sftp ftp dd truncate " +
		"parallel flock chroot strace gdb script screen tmux expect at crontab sqlite3 psql mysql r foreach " +
		"new-object add-type invoke-command start-job import-module set-alias new-alias set-variable set-item " +
		"set shopt hash enable printf read test [ " +
		"sort rg uniq mshta rundll32 regsvr32 wmic forfiles schtasks reg timeit pdb code runpy"
	// suites take a subcommand, and each is a program of its own.
	suites = "git gh npm pnpm yarn bun deno pip pip3 pipx uv poetry conda cargo go dotnet gem bundle composer " +
		"mvn gradle make just rake brew apt apt-get dnf winget choco scoop docker podman kubectl helm terraform " +
		"aws gcloud az rclone systemctl launchctl defaults diskutil swift flutter openssl"
	// openEnded subcommands run whatever follows them, or arrange for that.
	openEnded = "exec x dlx eval config alias api shell submodule bisect filter-branch difftool mergetool"
)

var (
	plainWord = lazyRegexp(`^[\w./\\~@][\w./\\:@+-]*$`)
	// runsAnother matches the options by which programs commonly take a command.
	runsAnother = lazyRegexp(
		`(?i)^--?([\w-]*-)?(exec\w*|toolexec|eval|command|cmd|program|shell|rsh|editor|pager|filter|engine|action|`+
			`pack|config|require|call|ldflags|vettool)(=|$)`,
		`^ext::`,
	)
)

// prefix returns the words of a call for which the user could give a lasting permission, or "".
func (r *reader) prefix(c call) string {
	if c.is(pathCmdlets) || c.is(printingCmdlets) || c.method || c.mayRunOther() {
		return ""
	}
	length := c.prefixLength()
	if length < 0 || length > len(c.args) {
		return ""
	}
	words := append([]word{c.name}, c.args[:length]...)
	isUnusual := func(w word) bool { return w.dynamic || w.text != "-m" && !plainWord().MatchString(w.text) }
	if slices.ContainsFunc(words, isUnusual) {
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

// commandOptions holds, by program, the options that make it run a command or read more options from elsewhere.
var commandOptions = map[string]string{
	"tar":    "-I -F",
	"rsync":  "-e",
	"scp":    "-S -o -F",
	"pandoc": "-F -L",
	"zip":    "-T",
	"curl":   "-K",
	"wget":   "-e",
	"git":    "--upload-pack --receive-pack --output",
}

// gitCommandOptions holds more such options, by git's subcommand.
var gitCommandOptions = map[string]string{
	"rebase": "-x --exec",
	"clone":  "-c -u --config",
	"grep":   "-O",
}

// mayRunOther reports whether the arguments could make the program do what its name does not suggest.
func (c call) mayRunOther() bool {
	for i, arg := range c.args {
		isMessage := i > 0 && c.is("git") && inList("-m -am --message", c.arg(i-1)) && !arg.splits
		mayBeOption := arg.mayBeOption() && !strings.HasPrefix(arg.text, "*.")
		if !isMessage && (arg.block || arg.splits || mayBeOption || runsAnother().MatchString(arg.value)) {
			return true
		}
	}
	return c.has(commandOptions[c.program]) || c.is("git") && c.has(gitCommandOptions[c.arg(0)])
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
	case inList(openEnded, first),
		c.is("docker podman kubectl") && (inList("run create", first) || inList("run exec", c.arg(1))):
		return -1
	case inList("run run-script compose", first) && !c.is("cargo dotnet swift flutter"),
		c.is("gh aws gcloud az"),
		c.is("uv") && inList("pip tool", first):
		if inList(openEnded+" run", c.arg(1)) {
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
