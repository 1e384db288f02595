package shellscan

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"

	"gander/backend/chat"
)

const (
	// wrappers run their arguments as a command.
	wrappers = "sudo doas pkexec env xargs nohup nice ionice time timeout command builtin exec setsid stdbuf " +
		"caffeinate busybox wsl"
	shells = "sh bash zsh dash ksh ash fish"
	// findActions are the options of find that a command follows.
	findActions = "-exec -execdir -ok -okdir"
)

// interpreter matches the programs for languages that are not parsed here.
var interpreter = lazyRegexp(
	`^(python[\d.]*|pythonw|py|pypy3?|node|nodejs|deno|bun|tsx|perl|ruby|php|lua|rscript|julia|osascript|tclsh|` +
		`[cw]script)$`,
)

// readNested reads the commands that a call runs in its turn, and returns their output.
func (r *reader) readNested(c call) word {
	r.depth++
	defer func() { r.depth-- }()
	if !r.checkLimit(r.depth <= maxDepth+1) {
		return word{}
	}
	if c.name.dynamic && !c.name.block {
		r.executes(c.name)
	}
	switch {
	case c.is(wrappers):
		return r.unwrap(c)
	case c.is("find"):
		return r.followFind(c)
	case c.is("eval .invokescript") || c.is(".create") && strings.Contains(strings.ToLower(c.name.text), "scriptblock"):
		return r.evaluate(c)
	case c.is(".load") && strings.Contains(strings.ToLower(c.name.text), "assembly"):
		r.executes(joined(c.args))
	case c.is("watch trap"):
		return r.script(joined(c.parse("-n").operands), false, word{})
	case c.is("su"):
		return r.script(joined(c.parse("-c").of("-c")), false, c.input)
	case c.is(shells + " source ."):
		return r.script(r.code(c, "-c"), c.powerShell && c.is("."), c.input)
	case c.is("powershell pwsh"):
		return r.script(r.powerShellCode(c), true, word{})
	case c.is("cmd"):
		// The syntax of cmd is near enough to PowerShell's.
		start := slices.IndexFunc(c.args, func(arg word) bool { return inList("/c /k /r", strings.ToLower(arg.value)) })
		return r.script(joined(c.args[start+1:]), true, word{})
	case c.is("start") && c.cmdlet:
		return r.script(startedBy(c), true, word{})
	case interpreter().MatchString(c.program):
		if code := r.code(c, "-c -e -E -r -p --eval"); r.executes(code) {
			return r.skim(code.value, c.input)
		}
	case c.is("open msiexec installer") || c.foreign:
		r.runsFiles(c)
	}
	return word{}
}

// script reads a text that is run as a script, and returns what is known of its output.
func (r *reader) script(code word, powerShell bool, input word) word {
	switch {
	case !r.executes(code) || code.value == "":
		return word{}
	case powerShell:
		return r.powerShell(code.value)
	}
	return r.bash(code.value, input)
}

// runsFiles follows a program or an installer that the script itself has written.
func (r *reader) runsFiles(c call) {
	if c.foreign {
		held := r.files[r.placeOf(c.name.value)]
		held.value = r.recall(held)
		if !strings.HasPrefix(held.value, "#!") || shellHeader().MatchString(held.value) {
			r.script(held, c.powerShell, c.input)
		}
		return
	}
	for _, arg := range c.args {
		if installer().MatchString(arg.value) {
			r.executes(r.files[r.placeOf(arg.value)])
		}
	}
}

var (
	shellHeader = lazyRegexp(`^#!.*\b(ba|z)?sh\b`)
	installer   = lazyRegexp(`(?i)\.(exe|msi|bat|cmd|ps1|vbs|hta|scr|pkg|app|command)$`)
)

// code returns what a shell or an interpreter is given to run: an argument, a file, or its input.
func (r *reader) code(c call, inline string) word {
	for i, arg := range c.args {
		option, start := c.optionIn(arg, inline)
		// A shell's -o takes a value, which is not the script.
		isOptionValue := i > 0 && c.is(shells) && strings.HasSuffix(c.arg(i-1), "o")
		switch {
		case option != "" && start != arg.value && !c.is(shells):
			return arg.trimPrefix(start)
		case option != "":
			rest := call{args: c.args[i+1:]}.operands()
			return joined(rest[:min(1, len(rest))])
		case inList("- /dev/stdin", arg.value), arg.value == "-s" && c.is(shells):
			return c.input
		case !arg.isOption() && !isOptionValue:
			return r.codeIn(arg)
		}
	}
	return c.input
}

func (r *reader) codeIn(file word) word {
	code := r.files[r.placeOf(file.value)]
	code.value = r.recall(code)
	if strings.HasPrefix(file.text, "<(") || address().MatchString(file.value) {
		code.merge(file.taint)
	}
	return code
}

func (r *reader) evaluate(c call) word {
	code := joined(c.operands())
	if len(c.args) == 0 {
		code = c.input
	}
	// Tools print their settings for eval to take in, but a file or a variable could hold anything.
	if !code.is(downloaded|encoded) && (fromFile(code) || unknownVariable().MatchString(code.value)) {
		r.addThreat(chat.ThreatInjection, chat.RiskMedium, 0.5, chat.NewPhrase("threat.runsUnseenText"))
	}
	return r.script(code, c.powerShell, word{})
}

var (
	unknownVariable = lazyRegexp(`^\$\{?[\w:@*]+\}?$`)
	printsFile      = lazyRegexp(`(?i)^(\$?\(|\x60)\s*(cat|head|tail|sed|awk|grep|jq|gc|get-content|<)`)
)

func fromFile(code word) bool {
	return printsFile().MatchString(code.value) || code.value == "" && len(code.files) > 0
}

// wrapperOptions holds each wrapper's own options that take a value.
var wrapperOptions = map[string]string{
	"sudo":    "-u -g -h -p -C -D --user",
	"doas":    "-u",
	"pkexec":  "--user",
	"env":     "-u -C",
	"exec":    "-a",
	"xargs":   "-I -J -d -E -a",
	"timeout": "-s --signal",
	"wsl":     "-d -u",
}

// unwrap reads the command that a wrapper such as sudo runs.
func (r *reader) unwrap(c call) word {
	valued := wrapperOptions[c.program]
	for i := 0; i < len(c.args) && !c.onlyReads(); i++ {
		arg := c.args[i]
		name, _, assigns := strings.Cut(arg.value, "=")
		switch {
		case inList(valued, arg.value):
			i++
		case c.is("env") && arg.value == "-S":
			return r.script(joined(c.args[i+1:]), false, c.input)
		case arg.isOption(), amount().MatchString(arg.value):
		case assigns:
			r.assign(name, arg.trimPrefix(name+"="))
		case c.is("xargs"):
			return r.runForEach(c.args[i:], c.input)
		default:
			return r.run(newCall(c.args[i:], c.input, c.powerShell && !c.is("wsl")))
		}
	}
	return word{}
}

var amount = lazyRegexp(`^[\d.]+[smhd]?$`)

func (r *reader) followFind(c call) (output word) {
	found := r.output(c)
	for args := c.args; ; {
		start := slices.IndexFunc(args, func(arg word) bool { return inList(findActions, arg.value) }) + 1
		if start == 0 {
			return output
		}
		args = args[start:]
		end := slices.IndexFunc(args, func(arg word) bool { return inList("+ ;", arg.value) })
		if end < 0 {
			end = len(args)
		}
		output.merge(r.runForEach(args[:end], found).taint)
		args = args[end:]
	}
}

// runForEach runs a command that xargs or find completes with items.
func (r *reader) runForEach(words []word, items word) word {
	words = slices.DeleteFunc(slices.Clone(words), func(w word) bool { return w.text == "{}" })
	if len(words) == 0 {
		return word{}
	}
	for i, w := range words {
		if strings.Contains(w.text, "{}") {
			words[i].dynamic = true
			words[i].marks |= items.marks &^ (downloaded | encoded)
		}
	}
	c := newCall(words, items, false)
	if c.is(shells) && len(c.args) == 1 && c.has("-c") {
		r.executes(items)
	}
	r.loops++
	defer func() { r.loops-- }()
	return r.run(c)
}

// powerShellCode returns what powershell.exe is given to run.
func (r *reader) powerShellCode(c call) word {
	for i := 0; i < len(c.args); i++ {
		option := "-" + strings.TrimLeft(strings.ToLower(c.arg(i)), "-/")
		abbreviates := func(name string) bool { return len(option) > 1 && strings.HasPrefix(name, option) }
		switch {
		case c.arg(i) == "-" || abbreviates("-command") && c.arg(i+1) == "-":
			return c.input
		case strings.IndexAny(c.arg(i), "-/") != 0:
			return joined(c.args[i:])
		case abbreviates("-command"):
			return joined(c.args[i+1:])
		case abbreviates("-file") && i+1 < len(c.args):
			return r.codeIn(c.args[i+1])
		case abbreviates("-encodedcommand") || option == "-ec":
			r.hidesCode()
			return literal(decodeCommand(c.arg(i + 1)))
		case abbreviates("-executionpolicy"), abbreviates("-windowstyle"), abbreviates("-version"), option == "-ep":
			i++
		}
	}
	return c.input
}

// decodeCommand undoes base64 around UTF-16, as far as it can.
func decodeCommand(encoded string) string {
	// The part that decodes is still worth reading, and the caller has already raised a threat.
	data, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(encoded), ""))
	var units []uint16
	for ; len(data) >= 2; data = data[2:] {
		units = append(units, binary.LittleEndian.Uint16(data))
	}
	return string(utf16.Decode(units))
}

// startedBy returns the command line of a Start-Process.
func startedBy(c call) word {
	parsed := c.parse(
		"-filepath -argumentlist -args -verb -windowstyle -workingdirectory " +
			"-redirectstandardoutput -redirectstandarderror",
	)
	words := slices.Concat(parsed.of("-filepath"), parsed.operands, parsed.of("-argumentlist -args"))
	if len(words) == 0 {
		return word{}
	}
	quotedName := "'" + strings.ReplaceAll(words[0].value, "'", "''") + "'"
	args := strings.ReplaceAll(joined(words[1:]).value, ",", " ")
	return literal("& " + quotedName + " " + args)
}
