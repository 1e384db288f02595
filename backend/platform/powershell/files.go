package powershell

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// These limits keep the search of a large folder short.
const (
	maxFiles   = 500
	maxVisited = 20_000
)

var (
	word        = regexp.MustCompile(`'[^']*'|"[^"]*"|[^\s'"|;,(){}<>=]+`)
	listsFolder = regexp.MustCompile(`(?i)(^|[^\w-])(get-childitem|gci|ls|dir)\b`)
	recurses    = regexp.MustCompile(`(?i)\s-(r|recurse|depth)\b`)
	// A star after a number, a variable or a bracket is arithmetic.
	multiplies = regexp.MustCompile(`([\d)]|\$[\w.]+)\s*\*\s`)
)

// namedFiles returns the files that a script's words may stand for. It is a guess: a name that is computed is missed.
func namedFiles(script, folder string) []string {
	var names []string
	folders := []string{folder}
	for _, name := range word.FindAllString(script, -1) {
		name = strings.ReplaceAll(strings.Trim(name, `'"`), `\`, "/")
		// To look at a name on another computer would connect to it.
		if name == "" || strings.HasPrefix(name, "//") {
			continue
		}
		if name == "/" || name == "*" && multiplies.MatchString(script) {
			continue
		}
		path := resolve(folder, name)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			// The script may go into the folder, or list it.
			folders = append(folders, path)
		} else {
			names = append(names, name)
		}
	}
	found := &search{isDeep: recurses.MatchString(script)}
	for _, start := range folders {
		for _, name := range names {
			found.add(resolve(start, name))
		}
	}
	if found.files == nil && listsFolder.MatchString(script) {
		found.add(filepath.Join(folders[len(folders)-1], "*"))
	}
	return found.files
}

func resolve(folder, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(folder, name)
}

type search struct {
	isDeep  bool
	visited int
	files   []string
}

// add takes the file at a path, or those that the wildcards in its last name match in any letter case.
func (s *search) add(path string) {
	folder, pattern := filepath.Split(path)
	if !strings.ContainsAny(pattern, "*?") {
		if _, err := os.Lstat(path); err == nil {
			s.take(path)
		}
		return
	}
	// The walk goes on past what cannot be read, and so never fails.
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		s.visited++
		switch {
		case s.visited > maxVisited:
			return fs.SkipAll
		case err != nil || entry.IsDir() && path != folder && !s.isDeep:
			return fs.SkipDir
		}
		// A malformed pattern matches nothing.
		matches, _ := filepath.Match(strings.ToLower(pattern), strings.ToLower(entry.Name()))
		if matches && !entry.IsDir() {
			s.take(path)
		}
		return nil
	})
}

func (s *search) take(path string) {
	if len(s.files) < maxFiles && !slices.Contains(s.files, path) {
		s.files = append(s.files, path)
	}
}
