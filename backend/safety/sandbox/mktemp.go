package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Apple's mktemp ignores TMPDIR and uses the user's own temp folder, which commands cannot see.
// So the helper stands in for mktemp, and runs the real one with a template in TMPDIR.
const (
	mktempName   = "mktemp"
	systemMktemp = "/usr/bin/mktemp"
	randomPart   = ".XXXXXXXXXX"
)

// init acts as mktemp, if the program was started by that name.
func init() {
	if len(os.Args) > 0 && filepath.Base(os.Args[0]) == mktempName {
		args := slices.Concat([]string{mktempName}, mktempArgs(os.Args[1:], os.TempDir()))
		err := syscall.Exec(systemMktemp, args, os.Environ())
		fmt.Fprintln(os.Stderr, "mktemp:", err)
		os.Exit(1)
	}
}

// withOwnMktemp returns env with a folder at the front of its PATH, in which mktemp is the helper.
func withOwnMktemp(env []string, temp, helper string) ([]string, error) {
	folder := filepath.Join(temp, ".gander-bin")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	path := slices.Concat([]string{folder}, filepath.SplitList(envValue(env, "PATH")))
	env = append(env, "PATH="+strings.Join(path, string(filepath.ListSeparator)))
	return env, os.Symlink(helper, filepath.Join(folder, mktempName))
}

// mktempArgs gives a template in temp to a call that leaves the folder to the system. Any other call stays as it is.
func mktempArgs(args []string, temp string) []string {
	var switches []string
	prefix := "tmp"
	for rest := args; len(rest) > 0; rest = rest[1:] {
		if slices.Contains([]string{"--directory", "--quiet", "--dry-run"}, rest[0]) {
			switches = append(switches, rest[0])
			continue
		}
		letters, isOption := strings.CutPrefix(rest[0], "-")
		letters, joined, hasPrefix := strings.Cut(letters, "t")
		if !isOption || strings.Trim(letters, "dqu") != "" {
			return args
		}
		if letters != "" {
			switches = append(switches, "-"+letters)
		}
		switch {
		case !hasPrefix:
		case joined != "":
			prefix = joined
		case len(rest) > 1:
			rest = rest[1:]
			prefix = rest[0]
		default:
			return args
		}
	}
	return append(switches, filepath.Join(temp, prefix+randomPart))
}
