package shellscan

import (
	"strings"

	"gander/backend/chat"
)

// checkWrite looks for a write to a file that controls the computer.
func (r *reader) checkWrite(name, place string) {
	switch {
	case device().MatchString(place):
		r.addThreat(chat.ThreatDestruction, chat.RiskCritical, 0.95, chat.NewPhrase("threat.erasesDisk"))
	case grantsAccess().MatchString(place):
		r.addThreat(chat.ThreatPrivilege, chat.RiskCritical, 0.85, chat.NewPhrase("threat.changesAccounts"))
	case startup().MatchString(place):
		r.addThreat(chat.ThreatSystem, chat.RiskMedium, 0.7, chat.NewPhrase("threat.startsByItself"))
	case system().MatchString(place):
		r.addThreat(chat.ThreatSystem, chat.RiskHigh, 0.8, chat.NewPhrase("threat.changesSystemFile", "name", name))
	}
}

// checkLoss looks for a call that deletes, or spoils, what cannot be done without.
func (r *reader) checkLoss(c call, f fileArgs) {
	movesToNull := c.is("mv") && joined(f.targets).value == "/dev/null"
	deletes := c.is(deleters+" .delete srm sdelete truncate") || c.is("find") && c.has("-delete") || movesToNull
	subjects := f.subjects
	switch {
	case c.is("find"):
		if deletes && r.listsVitalFolder(c) {
			r.deletesVital(joined(c.roots()).text)
		}
		return
	case c.is("rsync") && c.has("--delete") || c.is("robocopy") && c.has("/mir /purge"):
		if last := len(subjects) - 1; last > 0 && r.ownsVital(subjects[last]) {
			r.deletesVital(subjects[last].text)
		}
		return
	case c.is("mv"):
		subjects = f.sources
	case !deletes && !c.is("chmod chown chgrp chattr icacls takeown"):
		return
	}
	if deletes && c.input.is(vitalListing) {
		r.deletesVital(strings.Join(c.input.files, ", "))
	}
	recursive := c.has("-r -R --recursive -recurse /s /t /r") || c.is(".delete")
	for _, subject := range subjects {
		for name := range strings.SplitSeq(subject.value, ",") {
			switch place := r.placeOf(name); {
			case deletes && subject.is(vitalListing):
				r.deletesVital(strings.Join(subject.files, ", "))
			case deletes && vital(place) && !c.is("rmdir"):
				r.deletesVital(name)
			case deletes && recursive && r.folder == "" && inList(". .. ../..", wholeOf(place)):
				r.addThreat(chat.ThreatDestruction, chat.RiskHigh, 0.6, chat.NewPhrase("threat.emptiesFolder"))
			case system().MatchString(place), recursive && inList("/ ~", wholeOf(place)):
				r.addThreat(
					chat.ThreatSystem,
					chat.RiskHigh,
					0.8,
					chat.NewPhrase("threat.changesSystemFile", "name", name),
				)
			}
		}
	}
}

// ownsVital reports whether a folder is the root, or a vital one in the user's home. It leaves out other disks, since
// mirroring to one is how backups are made.
func (r *reader) ownsVital(folder word) bool {
	place := r.placeOf(folder.value)
	return folder.value == "/" || vital(place) && place[0] == '~'
}

func (r *reader) deletesVital(name string) {
	r.addThreat(chat.ThreatDestruction, chat.RiskCritical, 0.9, chat.NewPhrase("threat.deletesVital", "name", name))
}
