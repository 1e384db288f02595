package testkit

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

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
