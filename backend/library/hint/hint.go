// Package hint reads the files in which people tell an agent about a folder, such as AGENTS.md.
package hint

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gander/backend/platform/disk"
	"gander/backend/platform/invisible"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

const (
	// MaxBytes limits one file with all that it includes.
	MaxBytes    = 1 << 20
	maxDepth    = 3
	maxIncludes = 64
)

// UsualNames returns the names of the hint files that are always read.
func UsualNames() []string { return []string{".goosehints", "AGENTS.md", "CLAUDE.md"} }

// A File is a hint file with its includes filled in, or the reason why it could not be read.
type File struct {
	Path, Text string
	Err        error
}

// A Reader finds hints. Nothing that it reads lies outside Top, whatever links there are.
type Reader struct {
	Names []string
	Top   string
	// Barred says which files may not be read. It may be nil.
	Barred func(path string) bool
}

// TopOf returns the git repository that a folder is in, or else the folder.
// The home folder is nobody's project.
func TopOf(folder string) string {
	// Without a home folder, the search goes on up to the root.
	home, _ := os.UserHomeDir()
	for above := folder; above != filepath.Dir(above) && above != home; above = filepath.Dir(above) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			return above
		}
	}
	return folder
}

// Between returns the folders below top, down to and with folder, which lies inside it.
func Between(top, folder string) (folders []string) {
	for ; folder != top && disk.Within(folder, top); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	slices.Reverse(folders)
	return folders
}

// In returns the hints of some folders. One that only repeats another, as CLAUDE.md often does, is left out.
func (r Reader) In(folders ...string) (files []File) {
	for _, folder := range folders {
		for _, name := range r.Names {
			path := filepath.Join(folder, name)
			e := &expander{Reader: r, bytesLeft: MaxBytes}
			content, err := e.expand(path, nil)
			content = strings.TrimSpace(invisible.Reveal(content))
			isRepeat := slices.ContainsFunc(files, func(file File) bool { return file.Text == content })
			isNew := err == nil && content != "" && !isRepeat
			isUnreadable := err != nil && !errors.Is(err, fs.ErrNotExist)
			if isNew || isUnreadable {
				files = append(files, File{Path: path, Text: content, Err: err})
			}
		}
	}
	return files
}

// An expander fills in the includes of one hint file, within the limits.
type expander struct {
	Reader
	bytesLeft int
	includes  int
}

var reference = regexp.MustCompile(`(?:^|\s)@[\p{L}\p{N}_./\\-]*[\p{L}\p{N}_]`)

// expand returns a file with each @path replaced by that file. A reference that it cannot follow stays as it is,
// since it may be a person's name. The chain holds the files that led here.
func (e *expander) expand(path string, chain []string) (string, error) {
	content, err := e.read(path)
	if err != nil || len(chain) == maxDepth {
		return content, err
	}
	chain = append(slices.Clip(chain), path)
	return reference.ReplaceAllStringFunc(content, func(found string) string {
		space, name, _ := strings.Cut(found, "@")
		other := filepath.Join(filepath.Dir(path), filepath.FromSlash(name))
		if e.includes == maxIncludes || strings.HasPrefix(name, "/") || slices.Contains(chain, other) {
			return found
		}
		e.includes++
		if e.isPrivate(disk.Real(other)) {
			return found
		}
		included, err := e.expand(other, chain)
		if err != nil {
			return found
		}
		return space + strings.TrimSpace(included)
	}), nil
}

// isPrivate reports whether a path is in .git or is ignored by git, which is where people keep their keys.
func (e *expander) isPrivate(path string) bool {
	if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), ".git") {
		return true
	}
	ignoresPath := func(folder string) bool { return fence.Lists(filepath.Join(folder, ".gitignore"), path) }
	return slices.ContainsFunc(append(Between(e.Top, filepath.Dir(path)), e.Top), ignoresPath)
}

func (e *expander) read(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil || !disk.IsFile(info.Mode()) {
		return "", fs.ErrNotExist
	}
	path = disk.Real(path)
	name, err := filepath.Rel(e.Top, path)
	if err != nil || !filepath.IsLocal(name) || e.Barred != nil && e.Barred(path) {
		return "", errors.New("it leads to a file that Gander may not read")
	}
	file, err := os.OpenInRoot(e.Top, name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var raw bytes.Buffer
	if _, err := raw.ReadFrom(io.LimitReader(file, int64(e.bytesLeft)+1)); err != nil {
		return "", err
	}
	if raw.Len() > e.bytesLeft {
		return "", fmt.Errorf("it is larger than the limit of %d MB", MaxBytes>>20)
	}
	e.bytesLeft -= raw.Len()
	decoded, err := text.Decode(raw.Bytes())
	return text.UnixLines(decoded.Text), err
}
