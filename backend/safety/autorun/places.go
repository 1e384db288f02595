// Package autorun knows the files that other programs run later, outside any sandbox: start-up files, autostart
// entries, git's hooks, editors' tasks and the like. These are called autorun files here.
//
// [Find] lists their places. [Places.Among] tells beforehand which of them a call names, so that the user is asked.
// A [Watch] tells afterwards which of them a command has changed, and [Change.Hold] disarms each until the user agrees.
package autorun

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/adrg/xdg"

	"gander/backend/platform/disk"
)

// A Kind says what runs a file. It is the key of the sentence that tells the user so.
type Kind string

// The kinds of places.
const (
	AtStart   Kind = "threat.runsAtStart"
	WithGit   Kind = "threat.runsWithGit"
	InApp     Kind = "threat.runsInApp"
	AsProgram Kind = "threat.runsAsProgram"
)

// Kinds lists every kind of place.
func Kinds() []Kind { return []Kind{AtStart, WithGit, InApp, AsProgram} }

// A Place is a file that runs later, or a folder of such files. It need not exist.
type Place struct {
	Path string
	Kind Kind
	// sealed is set if no everyday command has reason to write there.
	sealed bool
}

// fold returns the spelling of a path under which names are compared. Windows ignores dots and spaces at the end of a
// name.
func fold(path string) string {
	path = strings.ToLower(path)
	if runtime.GOOS == "windows" {
		path = strings.TrimRight(strings.TrimSuffix(path, "::$data"), ". ")
	}
	return path
}

// Places are the autorun places of this user and of a chat's folders, as they are at one moment.
type Places struct {
	// fixed holds the places that are known by their whole path. The others are markers, known by name in any folder.
	fixed   []Place
	folders []string
	// byPath holds the fixed places by their folded paths.
	byPath map[string]Place
	// ancestors holds a place's kind for its own folded path, and for those of the folders around it.
	ancestors map[string]Kind
}

// Find looks up the places for a chat with these folders, which have no links in them. Hidden paths count as places
// while they do not exist: a sandbox cannot hide them then, and many of them are programs' settings.
func Find(folders, hidden []string) *Places {
	p := &Places{folders: folders, byPath: map[string]Place{}, ancestors: map[string]Kind{}}
	// Without a home folder the paths in it are relative, and add skips those.
	home, _ := os.UserHomeDir()
	p.addUsual(home)
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(folder) && !disk.Within(home, filepath.Clean(folder)) {
			p.fixed = append(p.fixed, Place{Path: filepath.Clean(folder), Kind: AsProgram})
		}
	}
	for _, folder := range folders {
		p.addRepository(folder)
	}
	p.addLinkTargets()
	for _, path := range hidden {
		if p.folderOf(path) != "" && !exists(path) {
			p.fixed = append(p.fixed, Place{Path: path, Kind: InApp, sealed: true})
		}
	}
	for _, place := range slices.Backward(p.fixed) {
		p.index(place)
	}
	return p
}

// addLinkTargets adds the real path of each place that is behind a symbolic link.
// Many people keep these files elsewhere, and link to them.
func (p *Places) addLinkTargets() {
	places := slices.Clone(p.fixed)
	for _, folder := range p.folders {
		for _, marker := range markers() {
			places = append(places, Place{Path: filepath.Join(folder, marker.Path), Kind: marker.Kind})
		}
	}
	paths := make([]string, len(places))
	for i, place := range places {
		paths[i] = place.Path
	}
	for i, resolved := range disk.RealAll(paths) {
		if place := places[i]; resolved != place.Path {
			place.Path = resolved
			p.fixed = append(p.fixed, place)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (p *Places) index(place Place) {
	path := fold(place.Path)
	p.byPath[path] = place
	for ; p.ancestors[path] == ""; path = filepath.Dir(path) {
		p.ancestors[path] = place.Kind
	}
}

// add adds a list of sealed places in a folder. It adds none if the folder is not absolute, as when a variable is not
// set.
func (p *Places) add(kind Kind, list string, folder ...string) {
	for name := range strings.SplitSeq(list, ",") {
		if path := filepath.Join(filepath.Join(folder...), strings.TrimSpace(name)); filepath.IsAbs(path) {
			p.fixed = append(p.fixed, Place{Path: path, Kind: kind, sealed: true})
		}
	}
}

func (p *Places) addUsual(home string) {
	p.add(AtStart, startInHome, home)
	p.add(AtStart, startInZsh, os.Getenv("ZDOTDIR"))
	p.add(AtStart, startInSystem)
	p.add(WithGit, gitInHome, home)
	p.add(InApp, appsInHome, home)
	p.add(AsProgram, programsInHome, home)
	for _, config := range []string{filepath.Join(home, ".config"), os.Getenv("XDG_CONFIG_HOME")} {
		p.add(AtStart, startInConfig, config)
		p.add(WithGit, gitInConfig, config)
		p.add(InApp, appsInConfig, config)
	}
	for _, data := range []string{filepath.Join(home, ".local", "share"), os.Getenv("XDG_DATA_HOME")} {
		p.add(AtStart, startInData, data)
		p.add(InApp, appsInData, data)
	}
	// Without this folder the paths in it are relative, and add skips those.
	settings, _ := os.UserConfigDir()
	p.add(InApp, appsInSettings, settings)
	// The places of every system count on each, since a home folder may be another system's too, as under WSL.
	p.add(AtStart, startInMac, home)
	p.add(InApp, appsInMac, home)
	roaming := cmp.Or(os.Getenv("APPDATA"), filepath.Join(home, "AppData", "Roaming"))
	p.add(AtStart, startInRoaming, roaming)
	p.add(InApp, appsInRoaming, roaming)
	p.add(AtStart, startInRoaming, os.Getenv("ProgramData"))
	documentFolders := []string{
		filepath.Join(home, "Documents"),
		filepath.Join(home, "OneDrive", "Documents"),
		xdg.UserDirs.Documents,
	}
	for _, documents := range documentFolders {
		p.add(AtStart, startInDocuments, documents)
	}
}

// addRepository adds the hooks of the repository that a folder is, wherever it keeps them.
func (p *Places) addRepository(folder string) {
	git := filepath.Join(folder, ".git")
	// Nothing is sealed where there is no repository, so that "git init" can make one.
	if stat, _ := disk.Lstat(git); !stat.Mode.IsDir() {
		return
	}
	hooks := filepath.Join(git, "hooks")
	if exists(hooks) {
		p.fixed = append(p.fixed, Place{Path: hooks, Kind: WithGit, sealed: true})
	}
	// The folder need not exist, and then has no links to follow.
	entries, _ := os.ReadDir(hooks)
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink {
			p.fixed = append(p.fixed, Place{Path: disk.Real(filepath.Join(hooks, entry.Name())), Kind: WithGit})
		}
	}
	if elsewhere := hooksPathOf(folder); elsewhere != "" && !disk.Within(folder, elsewhere) {
		p.fixed = append(p.fixed, Place{Path: elsewhere, Kind: WithGit})
	}
}

// markers are the places that count in any folder, with paths from that folder.
var markers = sync.OnceValue(func() []Place {
	var found []Place
	for _, list := range []Place{{Path: gitAnywhere, Kind: WithGit}, {Path: appsAnywhere, Kind: InApp}} {
		for name := range strings.SplitSeq(list.Path, ",") {
			found = append(found, Place{Path: filepath.FromSlash(strings.TrimSpace(name)), Kind: list.Kind})
		}
	}
	return found
})

const separator = string(filepath.Separator)

// byName returns the place that a path is in because of its name, and the part of the path that makes it so.
func byName(path string) (place Place, tail string, found bool) {
	names := strings.Split(path, separator)
	for i, name := range names {
		if !startsMarker(name) {
			continue
		}
		tail = fold(strings.Join(names[i:], separator))
		length := lengthInGit(strings.Split(tail, separator))
		kind := WithGit
		for _, marker := range markers() {
			if disk.Within(tail, marker.Path) {
				length = strings.Count(marker.Path, separator) + 1
				kind = marker.Kind
			}
		}
		if length > 0 {
			return Place{Path: strings.Join(names[:i+length], separator), Kind: kind}, tail, true
		}
	}
	return Place{}, "", false
}

var firstNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{".git": true}
	for _, marker := range markers() {
		first, _, _ := strings.Cut(marker.Path, separator)
		names[first] = true
	}
	return names
})

// startsMarker reports whether a name is that of a place in any folder, or of a folder on the way to one.
func startsMarker(name string) bool { return firstNames()[fold(name)] }

// Of returns the place that a file is, or is in.
func (p *Places) Of(path string) (Place, bool) {
	if place, _, found := byName(path); found {
		return place, true
	}
	if strings.HasSuffix(path, ".sample") && filepath.Base(filepath.Dir(path)) == "hooks" {
		return Place{}, false
	}
	// Only what is right inside a folder of programs is started by its name.
	for around, depth := fold(path), 0; around != filepath.Dir(around); around = filepath.Dir(around) {
		if place, found := p.byPath[around]; found && (place.Kind != AsProgram || depth <= 1) {
			return place, true
		}
		depth++
	}
	return Place{}, false
}

// Beyond returns a place that lies beyond a path, and so would be wherever a link at that path leads.
func (p *Places) Beyond(path string) (Place, bool) {
	if kind, found := p.ancestors[fold(path)]; found {
		return Place{Path: path, Kind: kind}, true
	}
	if fold(filepath.Base(path)) == ".git" {
		return Place{Path: path, Kind: WithGit}, true
	}
	return Place{Path: path, Kind: InApp}, startsMarker(filepath.Base(path))
}

// Sealed returns the paths of the places that a sandbox should keep a command from changing.
func (p *Places) Sealed() []string {
	var paths []string
	for _, place := range p.fixed {
		// A folder that the user has chosen for the chat is there to be worked in.
		holdsFolder := slices.ContainsFunc(p.folders, func(folder string) bool {
			return disk.Within(folder, place.Path)
		})
		if place.sealed && !holdsFolder {
			paths = append(paths, place.Path)
		}
	}
	return paths
}
