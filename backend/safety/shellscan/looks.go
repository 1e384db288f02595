package shellscan

import (
	"slices"
	"strings"
)

// harmless programs only print, whatever their arguments. Redirections are seen separately.
const harmless = "ls cat echo pwd cd head tail wc grep egrep fgrep cut tr du df stat basename dirname realpath readlink " +
	"true false : sleep seq nl tac rev paste join comm cmp diff column fold od hexdump strings jq which type printenv " +
	"whoami id uname uptime nproc free ps md5sum sha1sum sha256sum shasum cksum break continue exit"

// optionsThatAct returns the options by which a program that otherwise looks would write, or run another.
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
	printingSed = lazy(`^(\d+|\$)(,(\d+|\$))?[pdq]$`, `^s/[^/\\\[\n]*/[^/\\\n]*/[gip\d]*$`)
	// printingAwk matches a script that prints fields.
	printingAwk = lazy(`^(NR *[<>=]=? *\d+ *)?\{ *print[ ,$\dNFR]*\}$`)
	// plainVariable matches the names that mean nothing to bash itself.
	plainVariable = lazy(`^[a-z][a-z\d_]*$`)
)

// looks reports whether a call plainly only reads and prints.
func (c call) looks() bool {
	switch {
	case c.foreign:
		return false
	case c.powerShell:
		return c.looksInPowerShell()
	case c.is(harmless):
		return true
	case c.is("printf"):
		return len(c.args) > 0 && !c.args[0].loose() && !c.args[0].isOption()
	case c.is("test ["):
		return c.testLooks()
	case slices.ContainsFunc(c.args, word.loose):
		return false
	}
	switch c.program {
	case "env", "hostname":
		return len(c.args) == 0
	case "command":
		return among("-v -V", c.arg(0))
	case "set":
		return len(c.args) > 0 &&
			!slices.ContainsFunc(
				c.args,
				func(arg word) bool { return !among("-e -u -x -o -eu -eo -euo pipefail", arg.value) },
			)
	case "read":
		return !slices.ContainsFunc(
			c.args,
			func(arg word) bool { return arg.value != "-r" && !plainVariable().MatchString(arg.value) },
		)
	case "uniq": // a second file is written
		return len(c.operands()) <= 1 && !joined(c.args).open
	case "date": // anything but a format sets the clock
		parsed := c.parse("-d -r -v -s --date")
		return onlyAmong("-u -R -I -Iseconds --utc --iso-8601", parsed.switches) && len(parsed.of("-s")) == 0 &&
			!slices.ContainsFunc(parsed.operands, func(arg word) bool { return !strings.HasPrefix(arg.value, "+") })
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
	return len(parsed.operands) > 0 && !parsed.operands[0].open && printing(parsed.operands[0].value)
}

func onlyAmong(list string, words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return !among(list, w.value) })
}

// testLooks guards against -v, which evaluates the index in a variable's name.
func (c call) testLooks() bool {
	for i, arg := range c.args {
		if arg.value == "-v" || arg.splits || arg.loose() && (i == 0 || !among("-e -f -d -s -r -n -z", c.arg(i-1))) {
			return false
		}
	}
	return true
}

const (
	// pathCmdlets open the paths that they are given, and Windows signs in to any computer that a path names.
	pathCmdlets = "ls cat cd grep get-item get-itemproperty get-filehash get-acl get-command test-path resolve-path " +
		"split-path join-path import-csv format-hex"
	printingCmdlets = "echo pwd sleep sort diff select where measure group ps get-unique get-member get-date get-service " +
		"get-psdrive get-culture get-timezone format-table format-list format-wide out-string out-null out-host write-host " +
		"convertto-json convertfrom-json convertto-csv convertfrom-csv"
	// Replace is missing because files have one too.
	printingMethods = ".tostring .tolower .toupper .trim .trimstart .trimend .split .substring .contains .startswith " +
		".endswith .indexof .padleft .padright .adddays .addhours .addminutes .addmonths .addyears .round .floor .ceiling"
)

// actingParameter matches those that reach another computer, or set a variable.
var actingParameter = lazy(
	`(?i)^-(com|cn|ov|ev|wv|iv|pv|pi|outv|errorv|warningv|informationv|resolve)`,
	`(?i)^-co?(:|$)`,
)

func (c call) looksInPowerShell() bool {
	if slices.ContainsFunc(c.args, func(arg word) bool {
		return actingParameter().MatchString(arg.value) && !strings.EqualFold(arg.value, "-compress")
	}) {
		return false
	}
	switch madeUpPath := joined(c.args).is(madeUp); {
	case c.method:
		return c.is(printingMethods)
	case !c.cmdlet:
		return c.is("whoami hostname") && len(c.args) == 0 || c.is("tree where") && !madeUpPath
	case c.is("foreach"): // given a name, it calls the method of that name
		return !slices.ContainsFunc(c.args, func(arg word) bool { return !arg.block })
	case c.is("grep"): // it searches the text that is piped to it
		return !madeUpPath && !c.input.is(record)
	case c.is(pathCmdlets):
		return !madeUpPath && !c.input.is(madeUp)
	case c.is("ps get-service"): // a record could name another computer
		return !c.input.is(record)
	}
	return c.is(printingCmdlets)
}
