package config

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/disk"
)

// PathsIn finds the absolute paths among a program's arguments and variables, also after "--flag=" and in lists.
func PathsIn(args []string, variables map[string]string) []string {
	var paths []string
	for _, word := range slices.AppendSeq(slices.Clone(args), maps.Values(variables)) {
		if _, value, found := strings.Cut(word, "="); found && !filepath.IsAbs(word) {
			word = value
		}
		candidates := []string{word}
		if _, err := os.Stat(word); err != nil && AsPath(word) != "" && !strings.Contains(word, "://") {
			candidates = strings.FieldsFunc(word, func(c rune) bool { return c == ',' || c == filepath.ListSeparator })
		}
		for _, candidate := range candidates {
			if path := AsPath(candidate); path != "" {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// AsPath returns the absolute path that a text stands for, also as a file: or sqlite: address, or else "".
func AsPath(text string) string {
	address, err := url.Parse(text)
	if err == nil && address.Host == "" && (address.Scheme == "file" || address.Scheme == "sqlite") {
		text = address.Path
	}
	if !filepath.IsAbs(text) {
		return ""
	}
	return filepath.Clean(text)
}

// IsFolder reports whether a text is the absolute path of a folder that exists.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return filepath.IsAbs(path) && err == nil && info.IsDir()
}

// HoldsHome reports whether a folder is the user's home or one above it.
// No extension is given such a folder unless the user names it.
func HoldsHome(folder string) bool {
	home, err := os.UserHomeDir()
	return err != nil || disk.Within(disk.Real(home), folder)
}

var codeEndings = []string{".js", ".mjs", ".cjs", ".ts", ".py", ".rb", ".php", ".sh", ".jar", ".dll"}

// IsCode reports whether a path is a program or a script, which an extension may read and not change.
func IsCode(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if slices.Contains(codeEndings, filepath.Ext(path)) {
		return true
	}
	// The mode alone is not enough, because some disks mark every file as executable.
	return info.Mode()&0o111 != 0 && beginsAsProgram(path)
}

// programMagic holds the first bytes of a script, an ELF file, a Mach-O file and a universal Mach-O file.
var programMagic = []string{"#!", "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}

func beginsAsProgram(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 4)
	// A failed read leaves zeros, which begin no program.
	_, _ = file.Read(start)
	return slices.ContainsFunc(programMagic, func(magic string) bool { return strings.HasPrefix(string(start), magic) })
}
