package shellscan

import (
	"path"
	"slices"
	"strings"
)

// A fileArgs holds the files that a call changes.
type fileArgs struct {
	// subjects are all the files that the call names.
	subjects []word
	// sources are what it copies or moves, and targets what it writes.
	sources, targets []word
	// plain is set if it changes no other file, and no option makes it do more.
	plain bool
}

func (c call) files() fileArgs {
	if c.cmdlet {
		return c.cmdletFiles()
	}
	parsed := c.parse(c.valuedOptions())
	f := fileArgs{subjects: parsed.operands}
	edit, edits := c.inPlaceEdit()
	if c.is("cp mv ln install") {
		f.subjects = append(f.subjects, parsed.of("-t --target-directory")...)
	}
	switch last := len(f.subjects) - 1; {
	case edits:
		f.subjects = edit.files
		f.targets = edit.files
	case c.is("chmod chown chgrp") && last > 0 && !modeAsOption().MatchString(c.arg(0)) && !c.has("--reference"):
		// The first operand is the mode or the owner.
		f.subjects = f.subjects[1:]
	case c.is("icacls") && last > 0:
		f.subjects = f.subjects[:1]
	case c.is("cp mv ln install") && last > 0:
		f.sources = f.subjects[:last]
		f.targets = f.subjects[last:]
		f.plain = c.is("cp mv") && plainSwitches(parsed, "finpuv")
	case c.is("mkdir touch tee truncate"):
		f.targets = f.subjects
		f.plain = !c.is("truncate") && plainSwitches(parsed, "acpv")
	case c.is("dd"):
		f.subjects = c.settings("of=")
		f.targets = f.subjects
	case c.is("zip") && last > 0:
		f.targets = f.subjects[:1]
	case c.is("tar") && strings.Contains(c.arg(0), "c"):
		f.targets = c.tarArguments().of("-f --file")
	case c.is("sed perl") && c.has("-i --in-place") && last > 0:
		f.targets = f.subjects[1:]
	}
	f.plain = f.plain && !c.powerShell && len(parsed.values) == 0
	return f
}

// valuedOptions returns those of a program's options whose value is not among the files that it changes.
func (c call) valuedOptions() string {
	switch c.program {
	case "shred":
		return "-n -s --iterations --size"
	case "install":
		return "-m -o -g -t --mode --owner --group --target-directory"
	default:
		return programs[c.program].valued
	}
}

func plainSwitches(parsed arguments, letters string) bool {
	hasOthers := func(option word) bool { return strings.Trim(option.value[1:], letters) != "" }
	return !slices.ContainsFunc(parsed.switches, hasOthers)
}

func (c call) cmdletFiles() fileArgs {
	parsed := c.parse(
		"-path -literalpath -filepath -destination -destinationpath -newname -name -value -inputobject " +
			"-itemtype -type -encoding -delimiter -erroraction -ea -include -exclude",
	)
	f := fileArgs{subjects: slices.Concat(parsed.of("-path -literalpath -filepath"), parsed.operands)}
	switch {
	case c.is("cp mv ren"):
		f.subjects = append(f.subjects, parsed.of("-destination -newname")...)
		last := max(0, len(f.subjects)-1)
		f.sources = f.subjects[:last]
		f.targets = f.subjects[last:]
		f.plain = last == 1 && !c.input.is(printed)
	case c.is("compress-archive"):
		f.subjects = append(f.subjects, parsed.of("-destination -destinationpath")...)
		f.targets = f.subjects[max(0, len(f.subjects)-1):]
	case c.is("mkdir new-item tee set-content add-content out-file export-csv"):
		f.subjects = f.subjects[:min(1, len(f.subjects))]
		if name := parsed.of("-name"); len(name) > 0 {
			whole := joined(append(f.subjects, name...))
			if len(f.subjects) > 0 {
				whole.text = f.subjects[0].text + `\` + name[0].text
				whole.value = f.subjects[0].value + `\` + name[0].value
			}
			f.subjects = []word{whole}
		}
		f.targets = f.subjects
		kind := strings.ToLower(joined(parsed.of("-itemtype -type")).value)
		f.plain = len(f.targets) == 1 && (kind == "" || inList("file directory", kind)) &&
			(!c.is("mkdir new-item") || !c.input.is(printed))
	}
	f.plain = f.plain && !slices.ContainsFunc(parsed.switches, func(option word) bool {
		return !inList("-force -append -nonewline -noclobber -notypeinformation", strings.ToLower(option.value))
	})
	return f
}

// noteChanges notes what a call that does more than read would do to files.
func (r *reader) noteChanges(c call, f fileArgs, contents word) {
	r.checkLoss(c, f)
	if c.is("set-content add-content") && !c.input.is(printed) {
		contents.value = c.arg(len(c.args) - 1)
	}
	for _, target := range f.targets {
		r.write(target, contents)
		// The target may be a folder, in which each source keeps its name.
		for _, source := range f.sources[:min(len(f.sources), maxTaintFiles)] {
			r.checkWrite(target.text, path.Join(r.placeOf(target.value), path.Base(r.placeOf(source.value))))
		}
	}
	switch {
	case !f.plain || c.foreign || len(f.targets) == 0:
		r.uncounted = true
	case len(f.sources) > 0:
		for _, source := range f.sources {
			r.sources.add(source.text)
			r.count(source.text+"\x00"+f.targets[0].text, c.powerShell, source)
		}
		r.count(f.sources[0].text+"\x00"+f.targets[0].text, c.powerShell, f.targets[0])
	default:
		for _, target := range f.targets {
			r.count(target.text, c.powerShell, target)
		}
	}
}

// beyondFiles matches PowerShell's wildcards, and its drives that hold no files.
var beyondFiles = lazyRegexp(`[*?\[]`, `^[^\\/]{2,}:`)

// count notes one change, and a name that it involves.
func (r *reader) count(change string, powerShell bool, name word) {
	r.changed.add(r.folder + "\x00" + change)
	mayBeSeveral := name.dynamic || name.is(computed) || r.loops > 0
	isNoPlainFile := powerShell && beyondFiles().MatchString(name.text) || strings.HasPrefix(name.text, "/dev/")
	if mayBeSeveral || isNoPlainFile {
		r.uncounted = true
	}
}

// redirect notes output that the shell puts in a file.
func (r *reader) redirect(target, contents word, powerShell bool) {
	r.acts = true
	r.addEffect("effect.writes", target.text)
	r.prefixes.add("")
	r.count(target.text, powerShell, target)
	r.write(target, contents)
}

// write notes what a file is given, so that running or sending the file later can be judged.
func (r *reader) write(target, contents word) {
	place := r.placeOf(target.value)
	r.checkWrite(target.text, place)
	contents.merge(r.files[place].taint)
	r.files[place] = contents
	if host, remote := sharedFrom(target.value); remote {
		r.uncounted = true
		r.send(host, contents)
	}
}
