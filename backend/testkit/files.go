package testkit

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Write makes a file and its folders, and returns its path.
func Write(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	OK(t, os.MkdirAll(filepath.Dir(path), 0o700))
	OK(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Read returns what is in a file.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	OK(t, err)
	return string(data)
}

// Names returns what is in a folder, which may be missing.
func Names(path ...string) []string {
	// A folder that cannot be read counts as empty.
	entries, _ := os.ReadDir(filepath.Join(path...))
	var names []string
	for _, entry := range entries {
		// Wine lists the stream that marks a download as a file. On Windows no name can have a colon.
		if runtime.GOOS != "windows" || !strings.Contains(entry.Name(), ":") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Tree describes all that is in a folder: kinds, modes, links' targets, and files' contents and dates.
func Tree(t testing.TB, root string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	OK(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == root {
			return err
		}
		name := path[len(root)+1:]
		tree[name] = info.Mode().String()
		if target, err := os.Readlink(path); err == nil {
			tree[name] += " " + target
		} else if info.Mode().IsRegular() {
			tree[name] += fmt.Sprint(" ", info.ModTime().UnixNano(), " ", Read(t, path))
		}
		return nil
	}))
	return tree
}

// Seeds is how many cases a property test on folders tries.
var Seeds = flag.Int("seeds", 60, "how many seeds the property tests on folders try")
