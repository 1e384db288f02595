package shellscan

import (
	"slices"
	"strings"
)

// A call is one program with its arguments.
type call struct {
	name word
	// program is the name in lower case, with no folder or ".exe". A cmdlet goes
	// by its name in [aliases], and a method by its own after a dot.
	program string
	args    []word
	input   word

	powerShell bool
	cmdlet     bool
	method     bool
	// foreign is set if the name could stand for any program, as ./ls or $tool could.
	foreign bool
}

// aliases lists cmdlets by all their names. The first is the name of the like program in bash, if there is one.
var aliases = []string{
	"rm remove-item ri del erase rd rmdir",
	"mv move-item mi move",
	"ren rename-item rni",
	"cp copy-item cpi copy",
	"mkdir md",
	"new-item ni",
	"tee tee-object",
	"set-content sc",
	"add-content ac",
	"clear-content clc",
	"ls get-childitem gci dir",
	"cat get-content gc type",
	"get-item gi",
	"get-itemproperty gp",
	"set-itemproperty sp",
	"cd set-location sl chdir pushd push-location",
	"pwd get-location gl",
	"echo write-output write",
	"sleep start-sleep",
	"grep select-string sls",
	"sort sort-object",
	"diff compare-object compare",
	"select select-object",
	"where where-object ?",
	"foreach foreach-object %",
	"measure measure-object",
	"group group-object",
	"format-table ft",
	"format-list fl",
	"get-member gm",
	"get-command gcm",
	"get-service gsv",
	"import-csv ipcsv",
	"ps get-process gps",
	"kill stop-process spps",
	"start start-process saps invoke-item ii",
	"stop-service spsv",
	"iwr invoke-webrequest curl wget irm invoke-restmethod",
	"eval invoke-expression iex",
}

func newCall(words []word, input word, powerShell bool) call {
	c := call{name: words[0], args: words[1:], input: input, powerShell: powerShell}
	name := strings.ToLower(c.name.value)
	base := strings.LastIndexAny(name, `/\`) + 1
	c.program = strings.TrimSuffix(name[base:], ".exe")
	isInSystemFolder := !powerShell && inList("/bin/ /usr/bin/ /sbin/ /usr/sbin/", name[:base])
	c.foreign = c.name.dynamic || base > 0 && !isInSystemFolder
	if !powerShell || c.is("curl wget") && slices.ContainsFunc(values(c.args), unixOption().MatchString) {
		return c
	}
	if i := slices.IndexFunc(aliases, func(names string) bool { return inList(names, name) }); i >= 0 {
		c.program, _, _ = strings.Cut(aliases[i], " ")
		c.cmdlet = true
	} else {
		c.cmdlet = cmdletName().MatchString(name)
	}
	return c
}

// unixOption tells the real curl from PowerShell's alias of that name.
var unixOption = lazyRegexp(`^(--|-[a-zA-Z]$|-[fsSLO]+$)`)

var cmdletName = lazyRegexp(
	`^(add|clear|compress|convert(from|to)|export|format|get|import|invoke|join|new|out|resolve|` +
		`send|set|split|start|test|write)-\w+$`,
)

// is reports whether the call's program is in a list that spaces separate.
func (c call) is(programs string) bool { return inList(programs, c.program) }

// arg returns the value of an argument, or "" if there is no such one.
func (c call) arg(i int) string {
	if i < 0 || i >= len(c.args) {
		return ""
	}
	return c.args[i].value
}

// matchOption reports whether an argument gives an option, in any way that the program accepts.
// It also returns the part of the argument before an attached value.
func (c call) matchOption(arg, option string) (start string, ok bool) {
	switch {
	case option[0] == '/':
		return arg, c.powerShell && strings.Contains(strings.ToLower(arg)+"/", option+"/") && arg[0] == '/'
	case len(arg) < 2 || arg[0] != '-':
		return "", false
	case c.cmdlet:
		// A cmdlet takes abbreviations such as -Rec, and values such as -Path:a.
		name, _, _ := strings.Cut(arg, ":")
		isAbbreviation := len(option) > 2 && len(name) > 1 && strings.HasPrefix(option, strings.ToLower(name))
		return arg[:min(len(name)+1, len(arg))], isAbbreviation
	case strings.HasPrefix(option, "--"):
		// A long option takes abbreviations such as --out, and values such as --output=a.
		name, _, _ := strings.Cut(arg, "=")
		return arg[:min(len(name)+1, len(arg))], len(name) > 2 && strings.HasPrefix(option, name)
	case len(option) == 2:
		// A short option may be bundled as in -rf, or have a value as in -ofile.
		at := strings.IndexByte(arg, option[1])
		return arg[:at+1], at > 0 && arg[1] != '-'
	}
	return arg, arg == option
}

// has reports whether any of these options is given.
func (c call) has(options string) bool {
	return slices.ContainsFunc(c.args, func(arg word) bool {
		option, _ := c.optionIn(arg, options)
		return option != ""
	})
}

// optionIn returns the first of these options that the argument gives, or "".
func (c call) optionIn(arg word, options string) (first, firstStart string) {
	if arg.value == "" || arg.value[0] != '-' && arg.value[0] != '/' {
		return "", ""
	}
	for option := range strings.FieldsSeq(options) {
		if start, ok := c.matchOption(arg.value, option); ok && (first == "" || len(start) < len(firstStart)) {
			first = option
			firstStart = start
		}
	}
	return first, firstStart
}

// arguments are a call's arguments, sorted into operands, the values of options, and options without a value.
type arguments struct {
	operands []word
	values   map[string][]word
	switches []word
}

// parse sorts a call's arguments. It must be told which options take a value.
func (c call) parse(valued string) arguments {
	parsed := arguments{values: map[string][]word{}}
	for i := 0; i < len(c.args); i++ {
		arg := c.args[i]
		switch option, start := c.optionIn(arg, valued); {
		case arg.value == "--":
			parsed.operands = append(parsed.operands, c.args[i+1:]...)
			return parsed
		case option != "" && start != arg.value:
			parsed.values[option] = append(parsed.values[option], arg.trimPrefix(start))
		case option != "" && i+1 < len(c.args):
			i++
			parsed.values[option] = append(parsed.values[option], c.args[i])
		case arg.isOption(), c.powerShell && len(arg.value) == 2 && arg.value[0] == '/':
			parsed.switches = append(parsed.switches, arg)
		default:
			parsed.operands = append(parsed.operands, arg)
		}
	}
	return parsed
}

func (c call) operands() []word { return c.parse("").operands }

// of returns the values of these options.
func (a arguments) of(options string) (values []word) {
	for option := range strings.FieldsSeq(options) {
		values = append(values, a.values[option]...)
	}
	return values
}
