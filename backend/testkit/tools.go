package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// repository is the root of the source tree. It is sought from the folder that a test starts in,
// since a build with -trimpath does not know where its source is.
var repository = findRepository()

func findRepository() string {
	// Without a working folder nothing is found, and Fetched reports what is missing.
	folder, _ := os.Getwd()
	for folder != filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
		folder = filepath.Dir(folder)
	}
	return folder
}

// Fetched returns the path of something that "make test" fetches into the repository.
// If it is not there, Fetched ends the test as [Missing] does.
func Fetched(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(repository, name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "%s, which make test fetches", name)
	}
	return path
}

// UseUV links the real uv into a folder at the front of the PATH,
// and keeps it to the packages that were fetched for it.
func UseUV(t testing.TB, folder string) {
	t.Helper()
	config := t.TempDir()
	fetched := filepath.Dir(Fetched(t, "build/tools/python/uv.toml"))
	Write(t, config, "uv/uv.toml", Read(t, fetched, "uv.toml"))
	OK(t, os.MkdirAll(folder, 0o700))
	for _, name := range []string{"uv", "uvx"} {
		OK(t, os.Symlink(filepath.Join(fetched, "bin", name), filepath.Join(folder, name)))
	}
	t.Setenv("XDG_CONFIG_HOME", config)
	t.Setenv("PATH", folder+string(filepath.ListSeparator)+os.Getenv("PATH"))
}
