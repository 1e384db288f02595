package disk

import (
	"os"
	"path/filepath"
)

// RealAll is [Real] for each of many paths. It is quick where most of them do not exist.
func RealAll(paths []string) []string {
	type result struct {
		path   string
		exists bool
	}
	known := map[string]result{}
	var resolve func(path string) result
	resolve = func(path string) result {
		found, seen := known[path]
		if seen {
			return found
		}
		found = result{path: path, exists: true}
		if parent := filepath.Dir(path); parent != path {
			found = resolve(parent)
			found.path = filepath.Join(found.path, filepath.Base(path))
		}
		if found.exists {
			_, err := os.Lstat(found.path)
			found.exists = err == nil
		}
		if found.exists {
			found.path = Real(found.path)
		}
		known[path] = found
		return found
	}
	resolved := make([]string, len(paths))
	for i, path := range paths {
		resolved[i] = resolve(path).path
	}
	return resolved
}
