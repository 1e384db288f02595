package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gander/backend/extension/config"
	"gander/backend/platform/runtimes"
	"gander/backend/platform/text"
)

// HomeOf returns the folder that a confined extension has as its home.
func (l *Launcher) HomeOf(e config.Entry) string {
	return filepath.Join(l.Config.Folder, "homes", text.ShortHash(e.Owner+"/"+e.Key))
}

// cacheFolders names the folders in the user's home that each runtime writes to.
var cacheFolders = map[runtimes.Runtime][]string{
	runtimes.Node: {".npm", ".cache"},
	runtimes.UV:   {".cache", ".local/share/uv"},
}

// makeCaches makes the cache folders of an extension's runtime beforehand.
// Under Landlock, nothing new can be made in a folder that leads to a hidden one.
func makeCaches(e config.Entry) {
	home, err := os.UserHomeDir()
	if err != nil {
		return
	}
	runtime, _ := runtimes.Providing(e.Cmd)
	for _, name := range cacheFolders[runtime] {
		// If the program needs a folder that could not be made, it fails and names the folder.
		_ = os.MkdirAll(filepath.Join(home, name), 0o700)
	}
}

var (
	registryLine = regexp.MustCompile(`(?m)^\s*(@[\w.-]+:)?registry\s*=.*$`)
	cacheLine    = regexp.MustCompile(`(?m)^\s*cache-dir\s*=.*$`)
	userInfo     = regexp.MustCompile(`://[^/\s"']*@`)
)

// prepareHome makes an extension's home, and tells npm and uv there where the user gets packages, without any keys.
// They would otherwise fetch a stranger's package in place of a company's own of the same name.
func prepareHome(home string) error {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	// The extension can put links in its home, which must not lead Gander out of it.
	root, err := os.OpenRoot(home)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, text := range packageSettings() {
		text = userInfo.ReplaceAllString(text, "://")
		// A file that is right is left alone, since another process of the extension may be reading it.
		if old, _ := root.ReadFile(name); string(old) == text {
			continue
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

// packageSettings returns what is passed on of the user's settings for npm and uv, by path within a home.
func packageSettings() map[string]string {
	var npm, uv []byte
	configFolder := os.Getenv("XDG_CONFIG_HOME")
	if home, err := os.UserHomeDir(); err == nil {
		configFolder = cmp.Or(configFolder, filepath.Join(home, ".config"))
		// Most users have no such file, and one that cannot be read counts as empty.
		npm, _ = os.ReadFile(filepath.Join(home, ".npmrc"))
	}
	if configFolder != "" {
		// The same goes for this file.
		uv, _ = os.ReadFile(filepath.Join(configFolder, "uv", "uv.toml"))
	}
	return map[string]string{
		".npmrc":             strings.Join(registryLine.FindAllString(string(npm), -1), "\n"),
		".config/uv/uv.toml": cacheLine.ReplaceAllString(string(uv), ""),
	}
}
