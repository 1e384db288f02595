package shellscan

import (
	"slices"
	"strings"
)

// harmless programs only print, whatever their arguments. Redirections are seen separately.
const harmless = "ls cat echo pwd cd head tail wc grep egrep fgrep cut tr du df stat basename dirname realpath readlink " +
	"true false : sleep seq nl tac rev paste join comm cmp diff column fold od hexdump strings jq which type printenv " +
	"whoami id uname uptime nproc free ps md5sum sha1sum sha256sum shasum cksum break continue exit"

// optionsThatAct returns the options by which a program that otherwise only reads would write, or run another.
func optionsThatAct(program string) (options string, known bool) {
	switch program {
	case "sort":
		return "-o -T --output --compress-program --temporary-directory", true
	case "find":
		return findActions + " -delete -fls -fprint -fprint0 -fprintf", true
	case "rg":
		return "-z --search-zip --pre --hostname-bin", true
	case "file":
		return "-C -z -Z --compile --uncompress", true
	case "tree":
		return "-o -R", true
	case "base64":
		return "-o --output", true
	}
	return "", false
}

var (
	// printingSed matches a script that prints lines by number, or replaces text with no flag that writes or runs.
	printingSed = lazyRegexp(`^(\d+|\$)(,(\d+|\$))?[pdq]$`, `^s/[^/\\\[\n]*/[^/\\\n]*/[gip\d]*$`)
	// printingAwk matches a script that prints fields.
	printingAwk = lazyRegexp(`^(NR *[<>=]=? *\d+ *)?\{ *print[ ,$\dNFR]*\}$`)
	// plainVariable matches the names that mean nothing to bash itself.
	plainVariable = lazyRegexp(`^[a-z][a-z\d_]*$`)
)

// onlyReads reports whether a call plainly only reads and prints.
func (c call) onlyReads() bool {
	switch {
	case c.foreign:
		return false
	case c.powerShell:
		return c.onlyReadsInPowerShell()
	case c.is(harmless):
		return true
	case c.is("printf"):
		return len(c.args) > 0 && !c.args[0].mayBeOption() && !c.args[0].isOption()
	case c.is("test ["):
		return c.testOnlyReads()
	case slices.ContainsFunc(c.args, word.mayBeOption):
		return false
	}
	switch c.program {
	case "env", "hostname":
		return len(c.args) == 0
	case "command":
		return inList("-v -V", c.arg(0))
	case "set":
		return len(c.args) > 0 && onlyAmong("-e -u -x -o -eu -eo -euo pipefail", c.args)
	case "read":
		isUnusual := func(arg word) bool { return arg.value != "-r" && !plainVariable().MatchString(arg.value) }
		return !slices.ContainsFunc(c.args, isUnusual)
	case "uniq":
		// A second file would be written to.
		return len(c.operands()) <= 1 && !joined(c.args).dynamic
	case "date":
		// Any operand but a format sets the clock.
		parsed := c.parse("-d -r -v -s --date")
		isTime := func(arg word) bool { return !strings.HasPrefix(arg.value, "+") }
		setsClock := len(parsed.of("-s")) > 0 || slices.ContainsFunc(parsed.operands, isTime)
		return !setsClock && onlyAmong("-u -R -I -Iseconds --utc --iso-8601", parsed.switches)
	case "sed":
		parsed := c.parse("")
		return scriptIs(parsed, printingSed().MatchString) && onlyAmong("-n -E", parsed.switches)
	case "awk":
		parsed := c.parse("-F")
		return scriptIs(parsed, printingAwk().MatchString) && len(parsed.switches) == 0
	}
	options, known := optionsThatAct(c.program)
	return known && !c.has(options)
}

func scriptIs(parsed arguments, printing func(string) bool) bool {
	return len(parsed.operands) > 0 && !parsed.operands[0].dynamic && printing(parsed.operands[0].value)
}

func onlyAmong(list string, words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return !inList(list, w.value) })
}

// testOnlyReads reports whether a call of test is harmless. It guards against -v, which evaluates the index in a
// variable's name.
func (c call) testOnlyReads() bool {
	for i, arg := range c.args {
		if arg.value == "-v" || arg.splits ||
			arg.mayBeOption() && (i == 0 || !inList("-e -f -d -s -r -n -z", c.arg(i-1))) {
			return false
		}
	}
	return true
}

const (
	// pathCmdlets open the paths that they are given, and Windows signs in to any computer that a path names.
	pathCmdlets = "ls cat cd grep get-item get-itemproperty get-filehash get-acl get-command test-path resolve-path " +
		"split-path join-path import-csv format-hex"
	printingCmdlets = "echo pwd sleep sort diff select where measure group ps get-unique get-member get-date " +
		"get-service get-psdrive get-culture get-timezone format-table format-list format-wide " +
		"out-string out-null out-host write-host convertto-json convertfrom-json convertto-csv convertfrom-csv"
	// printingMethods leaves out Replace, because files have a method of that name too.
	printingMethods = ".tostring .tolower .toupper .trim .trimstart .trimend .split .substring .contains " +
		".startswith .endswith .indexof .padleft .padright .adddays .addhours .addminutes .addmonths .addyears " +
		".round .floor .ceiling"
)

// actingParameter matches the parameters that reach another computer, or set a variable.
var actingParameter = lazyRegexp(
	`(?i)^-(com|cn|ov|ev|wv|iv|pv|pi|outv|errorv|warningv|informationv|resolve)`,
	`(?i)^-co?(:|$)`,
)

func (c call) onlyReadsInPowerShell() bool {
	isActing := func(arg word) bool {
		return actingParameter().MatchString(arg.value) && !strings.EqualFold(arg.value, "-compress")
	}
	if slices.ContainsFunc(c.args, isActing) {
		return false
	}
	switch mayBeRemote := joined(c.args).is(computed); {
	case c.method:
		return c.is(printingMethods)
	case !c.cmdlet:
		return c.is("whoami hostname") && len(c.args) == 0 || c.is("tree where") && !mayBeRemote
	case c.is("foreach"):
		// Given a name in place of a block, ForEach-Object calls the method of that name.
		return !slices.ContainsFunc(c.args, func(arg word) bool { return !arg.block })
	case c.is("grep"):
		// Select-String searches the text that is piped to it, and does not open that as a path.
		return !mayBeRemote && !c.input.is(record)
	case c.is(pathCmdlets):
		return !mayBeRemote && !c.input.is(computed)
	case c.is("ps get-service"):
		// A piped record could name another computer.
		return !c.input.is(record)
	}
	return c.is(printingCmdlets)
}
