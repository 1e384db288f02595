package shellscan

import (
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// isBSD is set where the everyday programs are BSD's, and not GNU's.
const isBSD = runtime.GOOS == "darwin"

// A program lists the options with which a program's effect on files can be simulated.
type program struct {
	// letters are the short options that take no value.
	letters string
	// long lists the long forms of those options, each with its letter.
	long string
	// valued lists the options that take a value.
	valued string
}

var programs = map[string]program{
	"mkdir":    {letters: "pv", long: "--parents=p --verbose=v", valued: "-m --mode"},
	"touch":    {letters: "amc", valued: "-t -d -r --date --reference"},
	"tee":      {letters: "ai", long: "--append=a"},
	"truncate": {letters: "c", valued: "-s --size"},
	"rm":       {letters: "rRfv", long: "--recursive=r --force=f --verbose=v"},
	"unlink":   {},
	"rmdir":    {letters: "v", long: "--verbose=v"},
	"mv":       {letters: "finuv", long: "--force=f --no-clobber=n --verbose=v", valued: "-t --target-directory"},
	"cp": {
		letters: "rRapfinuv",
		long:    "--recursive=r --archive=a --force=f --no-clobber=n --verbose=v",
		valued:  "-t --target-directory",
	},
	"ln":    {letters: "sv", long: "--symbolic=s"},
	"chmod": {letters: "Rfv", long: "--recursive=R --verbose=v"},
}

// lettersOf returns the options that are given, as letters. It reports false if one is not known.
func (p program) lettersOf(switches []word) (string, bool) {
	var given strings.Builder
	for _, option := range values(switches) {
		letters := option[1:]
		for pair := range strings.FieldsSeq(p.long) {
			if letter, found := strings.CutPrefix(pair, option+"="); found {
				letters = letter
			}
		}
		if strings.Trim(letters, p.letters) != "" {
			return "", false
		}
		given.WriteString(letters)
	}
	return given.String(), true
}

// modeAsOption matches a mode for chmod that looks like an option.
var modeAsOption = lazyRegexp(`^-[rwxXst]+(,|$)`)

// runProgram simulates a call whose words are all known. It reports whether that is
// expected to work, and whether all that the call may do has been simulated.
func (s *simulation) runProgram(c call) (works, known bool) {
	switch {
	case c.foreign || c.name.value != strings.ToLower(c.name.value):
		return false, false
	case c.is("sed"):
		return s.sed(c)
	case c.is("find"):
		return s.findAndDelete(c)
	case c.is("chmod") && modeAsOption().MatchString(c.arg(0)):
		c.args = slices.Concat([]word{literal("a" + c.arg(0))}, c.args[1:])
	}
	p, known := programs[c.program]
	parsed := c.parse(p.valued)
	letters, plain := p.lettersOf(parsed.switches)
	if !known || !plain || hidesLetters(c, p) {
		return false, false
	}
	has := func(options string) bool { return strings.ContainsAny(letters, options) }
	names := values(parsed.operands)
	switch c.program {
	case "mkdir":
		return each(names, func(name string) bool { return s.makeFolder(name, has("p")) }), true
	case "touch":
		return each(names, func(name string) bool {
			return has("c") && !s.exists(name) || s.write(name, touching)
		}), true
	case "tee", "truncate":
		how := replacing
		if has("a") {
			how = editing
		}
		return each(names, func(name string) bool { return isStream(name) || s.write(name, how) }), true
	case "rm", "unlink":
		return each(names, func(name string) bool {
			return has("f") && !s.exists(name) || (has("rR") || !s.isFolder(name)) && s.remove(name, true)
		}), true
	case "rmdir":
		return each(names, func(name string) bool { return s.isFolder(name) && s.remove(name, false) }), true
	case "chmod":
		return len(names) > 1 && each(names[1:], func(name string) bool { return s.chmod(name, has("R")) }), true
	case "ln":
		if !has("s") || len(names) != 2 {
			return false, false
		}
		return s.link(names[0], names[1]), true
	}
	how := transfer{keeps: has("n") && !has("fiu"), recursive: has("rRa"), preserves: has("ap")}
	return s.moveOrCopy(c, names, parsed.of(p.valued), how)
}

// moveOrCopy simulates mv or cp. The folders are the values of their option -t.
func (s *simulation) moveOrCopy(c call, names []string, folders []word, how transfer) (works, known bool) {
	for _, folder := range folders {
		names = append(names, folder.value+"/")
	}
	if len(names) < 2 || len(folders) > 1 {
		return false, len(names) < 2
	}
	sources := names[:len(names)-1]
	target := names[len(names)-1]
	if c.is("mv") {
		return s.move(sources, target, how), true
	}
	for i, source := range sources {
		if isBSD && strings.HasSuffix(source, "/") {
			sources[i] += "."
		}
	}
	return s.copy(sources, target, how), true
}

// hidesLetters reports whether an option with a value comes in a bundle, as in "cp -rt folder", where parse overlooks
// the other letters.
func hidesLetters(c call, p program) bool {
	return slices.ContainsFunc(c.args, func(arg word) bool {
		option, start := c.optionIn(arg, p.valued)
		return len(option) == 2 && len(start) > 2
	})
}

func isStream(name string) bool { return inList("/dev/null /dev/stdout /dev/stderr", name) }

// exists reports false for a name that cannot be located, too.
func (s *simulation) exists(name string) bool {
	at, _ := s.locate(name, false)
	return at.node != nil
}

func (s *simulation) isFolder(name string) bool {
	at, _ := s.locate(name, false)
	return at.node.IsDir()
}

// editingSed matches a script that replaces text or drops lines, with no command or flag that writes a file or runs a
// program.
var editingSed = func() func(string) bool {
	pattern := func(end string) string {
		return `(?:[^` + end + `\\\[\n]|\\.|\[\^?\]?(?:[^` + end + `\]\[\n]|\[:\w+:\])*\])*`
	}
	commands := []string{"[dp]"}
	for _, end := range []string{"/", `\|`, "#", ",", "@"} {
		commands = append(commands, "s"+end+pattern(end)+end+`(?:[^`+end+`\\\n]|\\.)*`+end+`[gIip\d]*`)
	}
	line := `(?:\d+|\$|/` + pattern("/") + `/)`
	command := ` *(?:` + line + `(?:,` + line + `)?!? *)?(?:` + strings.Join(commands, "|") + `) *`
	script := lazyRegexp(`^` + command + `(?:;` + command + `)*;?$`)
	return func(text string) bool { return script().MatchString(text) }
}()

// An inPlaceEdit is what "sed -i" is given.
type inPlaceEdit struct {
	files        []word
	backupSuffix string
	scripts      []word
}

var backupOption = lazyRegexp(`^(?:-[Ern]*i|--in-place=)([\w.~-]+)$`)

// inPlaceEdit reports false unless the call is a sed that does nothing but edit its files.
func (c call) inPlaceEdit() (edit inPlaceEdit, ok bool) {
	if !c.is("sed") || c.foreign {
		return edit, false
	}
	var scripts []word
	inPlace := false
	for i := 0; i < len(c.args); i++ {
		arg := c.arg(i)
		switch backup := backupOption().FindStringSubmatch(arg); {
		case backup != nil:
			inPlace = true
			edit.backupSuffix = backup[1]
		case inList("-i -Ei -ri -ni --in-place", arg):
			inPlace = true
			// BSD's sed takes the next word for the suffix. The user may have installed GNU's, so only an empty word is
			// certain.
			if isBSD {
				i++
				inPlace = i < len(c.args) && c.arg(i) == ""
			}
		case arg == "-e" && i+1 < len(c.args):
			i++
			scripts = append(scripts, c.args[i])
		case inList("-E -r -n", arg):
		case c.args[i].isOption():
			return edit, false
		default:
			edit.files = append(edit.files, c.args[i])
		}
	}
	if len(scripts) == 0 && len(edit.files) > 0 {
		scripts = edit.files[:1]
		edit.files = edit.files[1:]
	}
	edit.scripts = scripts
	isUnsafe := func(script word) bool { return script.dynamic || !editingSed(script.value) }
	return edit, inPlace && len(edit.files) > 0 && !slices.ContainsFunc(scripts, isUnsafe)
}

func (s *simulation) sed(c call) (works, known bool) {
	edit, ok := c.inPlaceEdit()
	if !ok {
		return false, false
	}
	// Whatever sed can put into a file is in its scripts.
	s.output = literalContent(joined(edit.scripts).value)
	works = each(values(edit.files), func(name string) bool { return s.rewrite(name, edit.backupSuffix) })
	s.output = Content{}
	return works, true
}

// findAndDelete simulates the everyday "find FOLDER -name PATTERN -type f -delete".
func (s *simulation) findAndDelete(c call) (works, known bool) {
	last := len(c.args) - 1
	if last < 1 || last%2 == 0 || c.args[0].isOption() || c.arg(last) != "-delete" || !s.isFolder(c.arg(0)) {
		return false, false
	}
	tests := map[string]string{}
	for i := 1; i < last; i += 2 {
		test := c.arg(i)
		value := c.arg(i + 1)
		isSimpleName := inList("-name -iname", test) && value != "" && !strings.ContainsAny(value, `[\?`)
		isKnown := isSimpleName || test == "-type" && value == "f" || test == "-maxdepth" && value == "1"
		if !isKnown || tests[test] != "" {
			return false, false
		}
		tests[test] = value
	}
	matches := func(name string) bool {
		return matchesName(tests["-name"], name) && matchesName(strings.ToLower(tests["-iname"]), strings.ToLower(name))
	}
	var search func(folder location)
	search = func(folder location) {
		// Whether a folder goes too depends on what is left in it.
		s.inexact = s.inexact || tests["-type"] == "" && matches(filepath.Base(folder.path))
		for _, child := range s.tree.list(folder.node) {
			switch at := s.tree.inside(folder, child.name); {
			case !s.spend():
			case child.IsDir() && tests["-maxdepth"] == "":
				search(at)
			case matches(child.name) && (tests["-type"] == "" || child.kind == 0):
				s.remove(at.path, false)
			}
		}
	}
	// The first check above has already found this folder.
	top, _ := s.locate(c.arg(0), false)
	search(top)
	return true, true
}

// matchesName reports whether a name fits a pattern that has no brackets. All names fit "".
func matchesName(pattern, name string) bool {
	// Match fails only on brackets and backslashes, which callers rule out.
	fits, _ := path.Match(pattern, name)
	return fits || pattern == ""
}

// guessWrites notes the files that a call is seen to write to, though it may do more.
func (s *simulation) guessWrites(c call) {
	f := c.files()
	targets := f.targets
	switch {
	case c.is(webClients):
		outputs := requestOptionsOf(c.program).outputs
		targets = c.parse(outputs).of(outputs)
	case c.is("git") && c.arg(0) == "config" && c.has("--global") && len(c.operands()) > 2:
		targets = []word{literal(filepath.Join(homeFolder(), ".gitconfig"))}
	}
	for _, target := range targets {
		if target.dynamic || target.value == "-" || isStream(target.value) || strings.HasPrefix(target.value, `\\`) {
			continue
		}
		at, ok := s.locate(target.value, true)
		if ok && !at.node.IsDir() {
			s.changes.add(at.path)
			s.noteOverwritten(at.node, len(f.sources) > 0 || c.is(webClients))
			continue
		}
		for _, source := range f.sources {
			if ok && !source.dynamic {
				inside := s.tree.inside(at, filepath.Base(source.value))
				s.changes.add(inside.path)
				s.noteOverwritten(inside.node, true)
			}
		}
	}
}
