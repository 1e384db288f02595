package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// toolchains makes the programs on a command's PATH readable where they lie in a hidden
// place. It shows little around them, since many tools keep a token beside their "bin".
type toolchains struct {
	*layout
	untrusted []string // a link in these may have been made by an earlier command
	secrets   []string
	seen      []string
}

func (t *toolchains) reveal(env, programs []string) {
	for _, folder := range filepath.SplitList(variable(env, "PATH")) {
		t.revealPrograms(folder)
	}
	for _, program := range programs {
		t.show(program)
	}
	for _, name := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"} {
		t.show(variable(env, name))
	}
}

func (t *toolchains) revealPrograms(folder string) {
	folder, ok := t.follow(folder)
	// Of the system's folders, only this one tends to have links into a home.
	if !ok || slices.Contains(t.seen, folder) || t.access(folder) != hidden && folder != "/usr/local/bin" {
		return
	}
	t.seen = append(t.seen, folder)
	t.show(folder)
	for _, companion := range companions(folder) {
		t.show(filepath.Join(filepath.Dir(folder), companion))
	}
	// pipx, uv and npm install a program as a link.
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type() != fs.ModeSymlink {
			continue
		}
		program, ok := t.follow(filepath.Join(folder, entry.Name()))
		if info, err := os.Stat(program); !ok || err != nil || info.IsDir() || info.Mode()&0o111 == 0 {
			continue
		}
		if filepath.Base(filepath.Dir(program)) == "bin" {
			t.revealPrograms(filepath.Dir(program))
		}
		t.show(program)
	}
}

// companions returns what the programs in a folder need, relative to its parent.
func companions(folder string) []string {
	prefix := filepath.Dir(folder)
	name := filepath.Base(folder)
	has := func(marker string) bool { _, err := os.Stat(filepath.Join(prefix, marker)); return err == nil }
	switch {
	case name != "bin" && name != "shims":
		return nil
	case filepath.Base(prefix) == ".cargo":
		return []string{"../.rustup"}
	// Version managers, conda, Homebrew and Go use all of their folder.
	case filepath.Base(prefix) == ".volta" || slices.ContainsFunc([]string{"shims", "conda-meta", "Cellar", "go.env"}, has):
		return []string{"."}
	default:
		return []string{"lib", "lib64", "libexec", "include", "pyvenv.cfg"}
	}
}

// show makes a path readable, unless it is a secret or was hidden by name, as a home is.
func (t *toolchains) show(path string) {
	path, ok := t.follow(path)
	if _, named := t.paths[path]; ok && !named && t.access(path) == hidden && !within(path, t.secrets) {
		t.set(readable, path)
	}
}

// follow returns the real path, and notes the links on the way.
func (t *toolchains) follow(path string) (resolved string, ok bool) {
	if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
		return "", false
	}
	resolved = "/"
	for rest, hops := strings.Split(path, "/"), 0; len(rest) > 0; {
		next := filepath.Join(resolved, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			resolved = next
			continue
		}
		hops++
		if hops > 40 || within(next, t.untrusted) {
			return "", false
		}
		t.links[next] = target
		rest = append(strings.Split(target, "/"), rest...)
		if filepath.IsAbs(target) {
			resolved = "/"
		}
	}
	return resolved, !within(resolved, t.untrusted) || t.access(resolved) == hidden
}
