package extension

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gander/backend/platform/runtimes"
)

// makeCaches is for Landlock, under which nothing new can be made in a folder that leads to a hidden one.
func makeCaches(c config) {
	home, err := os.UserHomeDir()
	runtime, _ := c.runtime()
	caches := map[runtimes.Runtime][]string{
		runtimes.Node: {".npm", ".cache"},
		runtimes.UV:   {".cache", ".local/share/uv"},
	}
	for _, name := range caches[runtime] {
		if err == nil {
			_ = os.MkdirAll(filepath.Join(home, name), 0o700) // the program says so if it misses one
		}
	}
}

var (
	registryLine = regexp.MustCompile(`(?m)^\s*(@[\w.-]+:)?registry\s*=.*$`)
	cacheLine    = regexp.MustCompile(`(?m)^\s*cache-dir\s*=.*$`)
	userInfo     = regexp.MustCompile(`://[^/\s"']*@`)
)

// furnish makes an extension's home, and tells npm and uv there where the user gets packages, without any keys.
// They would else take a company's own package for a stranger's of the same name.
func furnish(home string) error {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	// The extension can put links in its home, which must not lead Gander out of it.
	root, err := os.OpenRoot(home)
	if err != nil {
		return err
	}
	defer root.Close()
	usersHome, _ := os.UserHomeDir() // without one there is nothing to pass on
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(usersHome, ".config"))
	npm, _ := os.ReadFile(filepath.Join(usersHome, ".npmrc"))
	uv, _ := os.ReadFile(filepath.Join(config, "uv", "uv.toml"))
	for name, text := range map[string]string{
		".npmrc":             strings.Join(registryLine.FindAllString(string(npm), -1), "\n"),
		".config/uv/uv.toml": cacheLine.ReplaceAllString(string(uv), ""),
	} {
		text = userInfo.ReplaceAllString(text, "://")
		if old, _ := root.ReadFile(name); string(old) == text {
			continue // another of its processes may be reading it
		}
		if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		if err := root.WriteFile(name, []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}
