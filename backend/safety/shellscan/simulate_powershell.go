package shellscan

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A step is a call or a redirection that the PowerShell reader has come to.
type step struct {
	call call
	// target is set instead for a redirection, which appends or replaces.
	target *word
	mode   writeMode
	// nested is set inside brackets or another command, where it may run any number of times.
	nested bool
}

func (r *reader) noteStep(next step) {
	next.nested = r.depth > 0 || r.brackets > 1
	r.steps = append(r.steps, next)
}

func redirectionStep(operator string, target word) step {
	if strings.HasSuffix(operator, ">>") {
		return step{target: &target, mode: editing}
	}
	return step{target: &target, mode: replacing}
}

func simulatePowerShell(s *simulation, steps []step) {
	s.output = Content{Recoded: true}
	for _, next := range steps {
		switch c := next.call; {
		case next.target != nil:
			names, ok := s.paths([]word{*next.target}, wildcards{})
			if !ok || next.nested {
				s.giveUp("effect.writes")
			}
			each(names, func(name string) bool { return s.write(name, next.mode) })
		case c.is("cd popd pop-location"):
			parsed := c.parse("-path -literalpath")
			names, ok := s.paths(append(parsed.of("-path -literalpath"), parsed.operands...), wildcards{})
			if !ok || len(names) != 1 || next.nested || !c.is("cd") {
				s.folder = ""
			} else {
				s.changeFolder(names[0])
			}
		case c.onlyReads():
		default:
			if next.nested {
				s.giveUp(c.kind().key)
			}
			if !s.runCmdlet(c) {
				s.guessWrites(withPlainPaths(c))
				s.giveUp(c.kind().key)
			}
		}
	}
}

const (
	cmdletValues = "-path -literalpath -filepath -destination -newname -name -value -inputobject -itemtype -type " +
		"-encoding -delimiter -erroraction -ea"
	cmdletSwitches = "-force -recurse -append -nonewline -noclobber -notypeinformation -passthru -verbose"
)

// runCmdlet simulates a call, and reports whether all that it may do has been simulated.
func (s *simulation) runCmdlet(c call) bool {
	parsed := c.parse(cmdletValues)
	given := strings.ToLower(joined(parsed.switches).value)
	has := func(option string) bool { return inList(given, option) }
	takesText := c.is("tee set-content add-content out-file export-csv")
	isOther := func(option string) bool { return !inList(cmdletSwitches, option) }
	pipesPaths := c.input.is(printed) && !takesText
	if !c.cmdlet || c.foreign || pipesPaths || slices.ContainsFunc(strings.Fields(given), isOther) {
		return false
	}
	// A parameter that is not named takes the next operand.
	operands := parsed.operands
	take := func(names string) []word {
		found := parsed.of(names)
		if len(found) == 0 && len(operands) > 0 {
			found = operands[:1]
			operands = operands[1:]
		}
		return found
	}
	isLiteral := len(parsed.of("-literalpath")) > 0
	makes := c.is("mkdir new-item")
	subjects := take("-path -literalpath -filepath")
	if makes && len(subjects) == 0 {
		subjects = []word{literal(".")}
	}
	names, ok := s.paths(subjects, wildcards{expand: !isLiteral && !makes, literal: isLiteral, hidden: has("-force")})
	if !ok || len(subjects) == 0 || len(operands) > 1 {
		return false
	}
	switch {
	case takesText, c.is("clear-content"):
		how := replacing
		if c.is("add-content") || has("-append") {
			how = editing
		}
		each(names, func(name string) bool { return s.write(name, how) })
		return true
	case c.is("rm") && len(operands) == 0:
		each(names, func(name string) bool { return s.holdsNoLink(name) && s.remove(name, has("-recurse")) })
		return true
	case makes && len(operands) == 0:
		return s.newItems(c, parsed, names, has("-force"))
	case c.is("cp mv ren"):
		target := take("-destination -newname")
		return len(target) == 1 && len(operands) == 0 && s.transferItems(c, names, target[0], has)
	default:
		return false
	}
}

func (s *simulation) newItems(c call, parsed arguments, names []string, force bool) bool {
	kind := joined(parsed.of("-itemtype -type"))
	leaf := joined(parsed.of("-name"))
	isFolder := c.is("mkdir") || strings.EqualFold(kind.value, "directory")
	isFile := kind.value == "" || strings.EqualFold(kind.value, "file")
	if leaf.dynamic || oddPath().MatchString(leaf.value) || !isFolder && !isFile {
		return false
	}
	for _, name := range names {
		name = filepath.Join(name, withSlashes(leaf.value))
		switch {
		case isFolder:
			s.makeFolder(name, true)
		case force:
			s.makeFolder(filepath.Dir(name), true)
			s.write(name, replacing)
		case !s.exists(name):
			s.write(name, touching)
		}
	}
	return true
}

func (s *simulation) transferItems(c call, sources []string, destination word, has func(option string) bool) bool {
	targets, ok := s.paths([]word{destination}, wildcards{})
	if !ok || len(targets) != 1 {
		return false
	}
	target := targets[0]
	if c.is("ren") {
		if len(sources) != 1 || strings.ContainsAny(destination.value, `\/`) {
			return false
		}
		target = filepath.Join(filepath.Dir(sources[0]), destination.value)
		if nameKey(target) == nameKey(sources[0]) || !s.exists(target) {
			s.move(sources, target, transfer{keeps: true})
		}
		return true
	}
	endsInSlash := strings.HasSuffix(withSlashes(destination.value), "/")
	needsFolder := len(sources) > 1 || endsInSlash || strings.ContainsAny(joined(c.args).value, "*?")
	// With no folder to go into, each source would take the target's name in turn.
	if !s.isFolder(target) && needsFolder {
		return false
	}
	if c.is("mv") {
		s.move(sources, target, transfer{keeps: !has("-force"), merges: true})
		return true
	}
	if !each(sources, s.holdsNoLink) || !has("-recurse") && slices.ContainsFunc(sources, s.isFolder) {
		return false
	}
	s.copy(sources, target, transfer{recursive: true})
	return true
}

// holdsNoLink makes the simulation unsure if a link or a junction is at or inside a name, since versions of PowerShell
// differ in whether they follow one. It always returns true, so that it can be chained with the step.
func (s *simulation) holdsNoLink(name string) bool {
	if at, ok := s.locate(name, false); ok && at.node != nil {
		s.eachFile(at.node, func(file *node) { s.tree.unsure = s.tree.unsure || file.kind != 0 })
	}
	return true
}

// wildcards says what a parameter makes of "*", "?" and brackets. With neither expand nor literal, they cannot be told.
type wildcards struct {
	expand, literal bool
	// hidden is set if hidden files match too.
	hidden bool
}

var (
	// oddPath matches what is not plainly a file on this computer: other drives than
	// letters, streams, other computers, devices, and names that Windows shortens.
	oddPath = lazyRegexp(
		`^[^:]{2,}:`,
		`:.*:`,
		`:([^\\/]|$)`,
		`^[\\/]{2}`,
		`[^\\/.][. ]+([\\/]|$)`,
		`(?i)(^|[\\/])(nul|con|prn|aux|com\d|lpt\d)(\.|$)`,
	)
	// fromVariable matches a path that starts at a folder that Windows names.
	fromVariable = lazyRegexp(`(?i)^(~|\$home|\$env:(userprofile|appdata|localappdata|onedrive))([\\/][^$()]*)?$`)
)

func withSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// plainPaths returns the paths that a word stands for, with their wildcards. It reports false if they cannot be told.
func plainPaths(w word) ([]string, bool) {
	names := w.items
	switch start := fromVariable().FindStringSubmatch(w.text); {
	case names != nil:
	case start != nil && w.dynamic == (start[1] != "~") && !w.is(computed):
		folder := homeFolder()
		if start[2] != "" {
			folder = os.Getenv(strings.ToUpper(start[2]))
		}
		return []string{filepath.Join(folder, withSlashes(start[3]))}, folder != "" && !oddPath().MatchString(start[3])
	case w.dynamic || w.is(computed):
		return nil, false
	default:
		names = []string{w.value}
	}
	var paths []string
	for _, name := range names {
		path := filepath.Clean(withSlashes(name))
		if name == "" || name[0] == '~' || oddPath().MatchString(name) ||
			os.IsPathSeparator(path[0]) && !filepath.IsAbs(path) {
			return nil, false
		}
		paths = append(paths, path)
	}
	return paths, true
}

// withPlainPaths returns a call in which each argument that cannot be taken as a path is dynamic.
func withPlainPaths(c call) call {
	c.args = slices.Clone(c.args)
	for i, arg := range c.args {
		paths, ok := plainPaths(arg)
		if !arg.isOption() && ok && len(paths) == 1 {
			c.args[i] = literal(paths[0])
		} else if !arg.isOption() {
			c.args[i].dynamic = true
		}
	}
	return c
}

// paths returns the files that words stand for. It reports false if they cannot be told.
func (s *simulation) paths(words []word, how wildcards) ([]string, bool) {
	var found []string
	for _, w := range words {
		names, ok := plainPaths(w)
		if !ok {
			return nil, false
		}
		for _, name := range names {
			if how.literal || !strings.ContainsAny(name, "*?[]`") {
				found = append(found, name)
				continue
			}
			folder := filepath.Dir(name)
			pattern := filepath.Base(name)
			isComplex := strings.ContainsAny(folder, "*?") || strings.ContainsAny(name, "[]`")
			// Windows lets a pattern such as *.* match names with no dot too.
			isLegacy := strings.HasSuffix(pattern, ".*") && pattern[0] == '*'
			if !how.expand || isComplex || isLegacy {
				return nil, false
			}
			found = append(found, s.matches(folder, pattern, how.hidden)...)
		}
	}
	return found, true
}

func (s *simulation) matches(folder, pattern string, hidden bool) []string {
	at, ok := s.locate(folder, true)
	if !ok || !at.node.IsDir() {
		return nil
	}
	var found []string
	for _, child := range s.tree.list(at.node) {
		if matchesName(strings.ToLower(pattern), strings.ToLower(child.name)) && (hidden || !isHidden(child.origin)) {
			found = append(found, filepath.Join(at.path, child.name))
		}
	}
	return found
}
