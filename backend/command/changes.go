package command

import (
	"path"
	"slices"
	"strings"

	"gander/backend/chat"
)

// files are the ones that a call changes.
type files struct {
	subjects []word // all that it names
	sources  []word // what it copies or moves
	targets  []word // what it writes
	// plain is set if it changes no file besides, and no option makes it do more.
	plain bool
}

func (c call) files() files {
	if c.cmdlet {
		return c.cmdletFiles()
	}
	parsed := c.parse("")
	f := files{subjects: parsed.operands}
	switch last := len(f.subjects) - 1; {
	case c.is("cp mv ln install") && last > 0:
		f.sources, f.targets = f.subjects[:last], f.subjects[last:]
		f.plain = c.is("cp mv") && plainSwitches(parsed, "finpuv")
	case c.is("mkdir touch tee truncate"):
		f.targets, f.plain = f.subjects, !c.is("truncate") && plainSwitches(parsed, "acpv")
	case c.is("dd"):
		f.subjects = c.settings("of=")
		f.targets = f.subjects
	case c.is("sed perl") && c.has("-i --in-place") && last > 0:
		f.targets = f.subjects[1:]
	}
	f.plain = f.plain && !c.powerShell
	return f
}

func plainSwitches(parsed arguments, letters string) bool {
	return !slices.ContainsFunc(parsed.switches, func(option word) bool { return strings.Trim(option.value[1:], letters) != "" })
}

func (c call) cmdletFiles() files {
	parsed := c.parse("-path -literalpath -filepath -destination -newname -name -value -inputobject -itemtype -type " +
		"-encoding -delimiter -erroraction -ea -include -exclude")
	f := files{subjects: slices.Concat(parsed.of("-path -literalpath -filepath"), parsed.operands)}
	switch {
	case c.is("cp mv ren"):
		f.subjects = append(f.subjects, parsed.of("-destination -newname")...)
		last := max(0, len(f.subjects)-1)
		f.sources, f.targets = f.subjects[:last], f.subjects[last:]
		f.plain = last == 1 && !c.input.is(printed)
	case c.is("mkdir new-item tee set-content add-content out-file export-csv"):
		f.subjects = f.subjects[:min(1, len(f.subjects))]
		if name := parsed.of("-name"); len(name) > 0 {
			whole := joined(append(f.subjects, name...))
			if len(f.subjects) > 0 {
				whole.text, whole.value = f.subjects[0].text+`\`+name[0].text, f.subjects[0].value+`\`+name[0].value
			}
			f.subjects = []word{whole}
		}
		f.targets = f.subjects
		kind := strings.ToLower(joined(parsed.of("-itemtype -type")).value)
		f.plain = len(f.targets) == 1 && (kind == "" || among("file directory", kind)) && (!c.is("mkdir new-item") || !c.input.is(printed))
	}
	f.plain = f.plain && !slices.ContainsFunc(parsed.switches, func(option word) bool {
		return !among("-force -append -nonewline -noclobber -notypeinformation", strings.ToLower(option.value))
	})
	return f
}

// change notes what a call that does more than look would do to files.
func (r *reader) change(c call, f files, contents word) {
	r.checkLoss(c, f)
	if c.is("set-content add-content") && !c.input.is(printed) {
		contents.value = c.arg(len(c.args) - 1)
	}
	for _, target := range f.targets {
		r.write(target, contents)
		for _, source := range f.sources[:min(len(f.sources), maxOriginFiles)] { // the target may be a folder
			r.checkWrite(target.text, path.Join(r.locate(target.value), path.Base(r.locate(source.value))))
		}
	}
	switch {
	case !f.plain || c.foreign || len(f.targets) == 0:
		r.uncounted = true
	case len(f.sources) > 0:
		for _, source := range f.sources {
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
var beyondFiles = lazy(`[*?\[]`, `^[^\\/]{2,}:`)

// count notes one change, and a name that it involves.
func (r *reader) count(change string, powerShell bool, name word) {
	r.changed.add(r.folder + "\x00" + change)
	r.names.add(name.text)
	if name.open || name.is(madeUp) || r.loops > 0 || powerShell && beyondFiles().MatchString(name.text) || strings.HasPrefix(name.text, "/dev/") {
		r.uncounted = true
	}
}

// redirect notes output that the shell puts in a file.
func (r *reader) redirect(target, contents word, powerShell bool) {
	r.acts = true
	r.note("effect.writes", target.text)
	r.prefixes.add("")
	r.count(target.text, powerShell, target)
	r.write(target, contents)
}

func (r *reader) write(target, contents word) {
	place := r.locate(target.value)
	r.checkWrite(target.text, place)
	contents.absorb(r.files[place].origin)
	r.files[place] = contents
	if host, remote := sharedFrom(target.value); remote {
		r.uncounted = true
		r.send(host, contents)
	}
}

func (r *reader) checkWrite(name, place string) {
	switch {
	case disk().MatchString(place):
		r.warn(chat.ThreatDestruction, chat.RiskCritical, 0.95, chat.Say("threat.erasesDisk"))
	case grantsAccess().MatchString(place):
		r.warn(chat.ThreatPrivilege, chat.RiskCritical, 0.85, chat.Say("threat.changesAccounts"))
	case startup().MatchString(place):
		r.warn(chat.ThreatSystem, chat.RiskMedium, 0.7, chat.Say("threat.startsByItself"))
	case system().MatchString(place):
		r.warn(chat.ThreatSystem, chat.RiskHigh, 0.8, chat.Say("threat.changesSystemFile", "name", name))
	}
}

// checkLoss looks for a call that deletes, or spoils, what cannot be done without.
func (r *reader) checkLoss(c call, f files) {
	deletes := c.is(deleters+" .delete srm sdelete") || c.is("find") && c.has("-delete") ||
		c.is("mv") && joined(f.targets).value == "/dev/null"
	subjects := f.subjects
	switch {
	case c.is("find"):
		if deletes && r.sweeps(c) {
			r.deletesVital(joined(c.roots()).text)
		}
		return
	case c.is("rsync") && c.has("--delete") || c.is("robocopy") && c.has("/mir /purge"):
		if last := len(subjects) - 1; last > 0 && among("/ ~", r.locate(subjects[last].value)) {
			r.deletesVital(subjects[last].text)
		}
		return
	case c.is("mv"):
		subjects = f.sources
	case !deletes && !c.is("chmod chown chgrp chattr icacls takeown"):
		return
	}
	if (deletes || c.is("mv")) && c.input.is(sweeping) {
		if deletes {
			r.deletesVital(strings.Join(c.input.files, ", "))
		}
		return
	}
	recursive := c.has("-r -R --recursive -recurse /s /t /r") || c.is(".delete")
	for _, subject := range subjects {
		for name := range strings.SplitSeq(subject.value, ",") {
			switch place := r.locate(name); {
			case deletes && (vital(place) && (recursive || !c.is("rmdir")) || subject.is(sweeping)):
				r.deletesVital(name)
			case deletes && recursive && r.folder == "" && among(". .. ../..", wholeOf(place)):
				r.warn(chat.ThreatDestruction, chat.RiskHigh, 0.6, chat.Say("threat.emptiesFolder"))
			case system().MatchString(place), recursive && among("/ ~", wholeOf(place)):
				r.warn(chat.ThreatSystem, chat.RiskHigh, 0.8, chat.Say("threat.changesSystemFile", "name", name))
			}
		}
	}
}

func (r *reader) deletesVital(name string) {
	r.warn(chat.ThreatDestruction, chat.RiskCritical, 0.9, chat.Say("threat.deletesVital", "name", name))
}
