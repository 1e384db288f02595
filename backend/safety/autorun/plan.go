package autorun

import (
	"io/fs"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

// A Finding is a file that runs later, and that a call changes.
type Finding struct {
	Path string
	Kind Kind
}

// Among returns the autorun files among the paths that a call changes, and among all that its moves and copies put in
// place. A transfer without a source is a new link.
func (p *Places) Among(paths []string, transfers []chat.Move) []Finding {
	var findings []Finding
	seen := map[string]bool{}
	note := func(path string, place Place, found bool) {
		if found && !seen[path] {
			seen[path] = true
			findings = append(findings, Finding{Path: path, Kind: place.Kind})
		}
	}
	for _, path := range paths {
		place, found := p.Of(path)
		// A file named ".git" tells git where to find its settings. A path that does not exist yet may become one.
		stat, _ := disk.Lstat(path)
		if !found && fold(filepath.Base(path)) == ".git" && !stat.Mode.IsDir() {
			place, found = p.Beyond(path)
		}
		note(path, place, found)
	}
	for _, transfer := range transfers {
		if transfer.To == "" {
			continue
		}
		// A new link counts if a place would be reached through it.
		if transfer.From == "" {
			place, found := p.Beyond(transfer.To)
			note(transfer.To, place, found)
			continue
		}
		// Moving a folder anywhere else makes no file in it run that did not run before.
		if !p.MayLeadOn(transfer.To) {
			continue
		}
		// The walk goes on past what cannot be read, and so never fails.
		_ = filepath.WalkDir(transfer.From, func(from string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return nil //nolint:nilerr // what cannot be read is not copied either
			}
			to := transfer.To + strings.TrimPrefix(from, transfer.From)
			place, found := p.Of(to)
			if !found && entry.Type() == fs.ModeSymlink {
				place, found = p.Beyond(to)
			}
			note(to, place, found)
			return nil
		})
	}
	return findings
}

// MayLeadOn reports whether a file inside a folder could be in a place because of where that folder is.
func (p *Places) MayLeadOn(folder string) bool {
	_, leads := p.Beyond(folder)
	for name := range strings.SplitSeq(folder, separator) {
		leads = leads || startsMarker(name)
	}
	return leads
}
