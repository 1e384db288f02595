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
	// untrusted holds the folders in which an earlier command may have made a link.
	untrusted []string
	secrets   []string
	// seen holds the folders of programs that have been revealed.
	seen []string
}

func (t *toolchains) reveal(env, programs []string) {
	for _, folder := range filepath.SplitList(envValue(env, "PATH")) {
		t.revealPrograms(folder)
	}
	for _, program := range programs {
		t.show(program)
	}
	for _, name := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"} {
		t.show(envValue(env, name))
	}
}

func (t *toolchains) revealPrograms(folder string) {
	folder, ok := t.follow(folder)
	if !ok || slices.Contains(t.seen, folder) {
		return
	}
	// Of the folders that are readable anyway, only this one tends to have links into a home.
	if t.access(folder) != hidden && folder != "/usr/local/bin" {
		return
	}
	t.seen = append(t.seen, folder)
	t.show(folder)
	for _, companion := range companions(folder) {
		t.show(filepath.Join(filepath.Dir(folder), companion))
	}
	// pipx, uv and npm install a program as a link. If the folder cannot be listed, those programs stay hidden.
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
	has := func(marker string) bool {
		_, err := os.Stat(filepath.Join(prefix, marker))
		return err == nil
	}
	switch {
	case name != "bin" && name != "shims":
		return nil
	case filepath.Base(prefix) == ".cargo":
		return []string{"../.rustup"}
	// Version managers, conda, Homebrew and Go use all of their folder.
	case filepath.Base(prefix) == ".volta",
		slices.ContainsFunc([]string{"shims", "conda-meta", "Cellar", "go.env"}, has):
		return []string{"."}
	default:
		return []string{"lib", "lib64", "libexec", "include", "pyvenv.cfg"}
	}
}

// show makes a path readable, unless it is a secret or was hidden by name, as a home is.
func (t *toolchains) show(path string) {
	path, ok := t.follow(path)
	if _, named := t.paths[path]; ok && !named && t.access(path) == hidden && !withinAny(path, t.secrets) {
		t.set(readable, path)
	}
}

// follow returns the real path, and notes the links on the way. It fails for a path that an earlier command could have
// redirected.
func (t *toolchains) follow(path string) (resolved string, ok bool) {
	if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
		return "", false
	}
	resolved = "/"
	const maxHops = 40
	hops := 0
	for rest := strings.Split(path, "/"); len(rest) > 0; {
		next := filepath.Join(resolved, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			resolved = next
			continue
		}
		hops++
		if hops > maxHops || withinAny(next, t.untrusted) {
			return "", false
		}
		t.links[next] = target
		rest = append(strings.Split(target, "/"), rest...)
		if filepath.IsAbs(target) {
			resolved = "/"
		}
	}
	return resolved, !withinAny(resolved, t.untrusted) || t.access(resolved) == hidden
}
