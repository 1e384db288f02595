package sandbox

import (
	"fmt"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
)

// An access is what a command may do at a path. A higher value allows more.
type access int

const (
	hidden access = iota
	readable
	writable
)

// A rule covers a path and all beneath it that has no rule of its own.
type rule struct {
	path   string
	access access
}

// A layout is the disk as one command may use it. Its paths exist, and have no links in them.
type layout struct {
	paths map[string]access
	homes []string
	// links holds the symbolic links that lead to a toolchain, with their targets.
	links map[string]string
}

// newLayout works out the layout for a command that needs these programs.
func newLayout(policy Policy, env []string, programs ...string) (*layout, error) {
	l := &layout{paths: map[string]access{"/": readable}, homes: realPaths(homes(env)), links: map[string]string{}}
	l.set(hidden, l.homes...)
	l.set(hidden, realPaths(append(privatePlaces(), os.TempDir(), envValue(env, "XDG_RUNTIME_DIR")))...)
	// Some accounts have the root as their home, which must not hide everything.
	l.paths["/"] = readable

	granted := slices.Concat(policy.Read, policy.Write)
	for i, path := range granted {
		// An earlier command may have put a link in a folder's place.
		resolved, err := filepath.EvalSymlinks(path)
		switch {
		case !filepath.IsAbs(path) || err == nil && resolved != filepath.Clean(path):
			return nil, fmt.Errorf("%s is not an absolute path without links", path)
		case err != nil:
			// The folder may be on a disk that was unplugged, and gets no rule.
		case i < len(policy.Read):
			l.set(readable, resolved)
		default:
			l.set(writable, resolved)
		}
	}

	secrets := realPaths(secretsOf(l.homes...))
	l.set(hidden, secrets...)
	l.set(hidden, realPaths(policy.Hidden)...)
	tools := &toolchains{layout: l, untrusted: granted, secrets: secrets}
	tools.reveal(env, programs)
	return l, nil
}

func (l *layout) set(access access, paths ...string) {
	for _, path := range paths {
		l.paths[path] = access
	}
}

// seal makes writable paths read-only. It returns those that it cannot seal because they do not exist.
func (l *layout) seal(paths []string) (absent []string) {
	for _, path := range paths {
		if l.access(path) != writable {
			continue
		}
		// What a link leads to is sealed under its own name, or not at all.
		switch resolved, err := filepath.EvalSymlinks(path); {
		case err != nil:
			absent = append(absent, path)
		case resolved == path:
			l.set(readable, path)
		}
	}
	return absent
}

// access returns the access of the nearest rule at or above a path.
func (l *layout) access(path string) access {
	for {
		if access, found := l.paths[path]; found || path == filepath.Dir(path) {
			return access
		}
		path = filepath.Dir(path)
	}
}

// rules returns the rules that make a difference, each after those that it is an exception to.
func (l *layout) rules() []rule {
	var rules []rule
	for _, path := range slices.Sorted(maps.Keys(l.paths)) {
		if path == "/" || l.paths[path] != l.access(filepath.Dir(path)) {
			rules = append(rules, rule{path: path, access: l.paths[path]})
		}
	}
	return rules
}

// pins returns the folders that must keep their names, outermost first. The next
// command's rules go by path, and would miss a file whose parent had been renamed.
func (l *layout) pins() []string {
	pins := map[string]bool{}
	for _, rule := range l.rules() {
		for _, folder := range append(parents(rule.path), rule.path) {
			if folder != "/" && l.access(folder) == writable && isFolder(folder) {
				pins[folder] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(pins))
}

// homes returns the home folder that a command is told, and the account's own.
func homes(env []string) []string {
	found := []string{envValue(env, "HOME")}
	if account, err := user.Current(); err == nil && account.HomeDir != found[0] {
		found = append(found, account.HomeDir)
	}
	return found
}

// realPaths resolves links, and leaves out the paths that do not exist, since a mount would have to create them to
// cover them.
func realPaths(paths []string) []string {
	var found []string
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
			continue
		}
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			found = append(found, resolved)
		}
	}
	return found
}

func parents(path string) []string {
	var found []string
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		found = append(found, parent)
	}
	return found
}

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
