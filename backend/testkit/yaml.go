package testkit

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v3"
)

// EditYAML puts a value under a path of keys in a YAML file, as a user with a text editor would.
// It can write the settings that Gander itself only reads, and wrong ones. The file's comments are lost.
func EditYAML(t testing.TB, path string, value any, keys ...string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		OK(t, err)
	}
	root := map[string]any{}
	OK(t, yaml.Unmarshal(text, &root))

	parent := root
	last := len(keys) - 1
	for _, key := range keys[:last] {
		inner, isMap := parent[key].(map[string]any)
		if !isMap {
			inner = map[string]any{}
			parent[key] = inner
		}
		parent = inner
	}
	parent[keys[last]] = value

	text, err = yaml.Marshal(root)
	OK(t, err)
	OK(t, os.MkdirAll(filepath.Dir(path), 0o700))
	// Windows refuses to replace a file while Gander is reading it.
	Eventually(
		t,
		"the file can be replaced",
		func() bool { return atomic.WriteFile(path, bytes.NewReader(text)) == nil },
	)
}
