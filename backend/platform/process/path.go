package process

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// SearchPath returns the PATH for children: Gander's own, then the login
// shell's, then the places that installers use, then own. An app that was started from the
// desktop has a PATH without the programs that the user's terminal finds.
// It runs the login shell, so callers keep the answer.
func SearchPath(own ...string) string {
	home, _ := os.UserHomeDir() // without one, those places are not absolute, and are dropped
	var folders []string
	for _, folder := range slices.Concat(filepath.SplitList(os.Getenv("PATH")), filepath.SplitList(loginPath()), usualPlaces(home), own) {
		// A relative entry would run what lies in the chat's folder.
		if filepath.IsAbs(folder) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return strings.Join(folders, string(filepath.ListSeparator))
}

// Command returns the command for a program that is found on the PATH of env,
// and gets these arguments unchanged. The caller runs it with [Start].
func Command(folder string, env []string, program string, args ...string) (*exec.Cmd, error) {
	path, err := Find(program, folder, env)
	if err != nil {
		return nil, err
	}
	command := exec.Command(path, args...) //nolint:noctx // a tree is ended as a whole
	command.Dir, command.Env = folder, env
	return command, throughShim(command)
}

// Find returns a program's full name, with its extension on Windows, since that decides how arguments are quoted.
func Find(program, workingFolder string, env []string) (string, error) {
	if filepath.IsAbs(program) {
		return exec.LookPath(program)
	} else if filepath.Base(program) != program {
		return exec.LookPath(filepath.Join(workingFolder, program))
	}
	var path string
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); strings.EqualFold(name, "PATH") {
			path = value // the last one counts
		}
	}
	for _, folder := range filepath.SplitList(path) {
		// On Windows this tries PATHEXT, and so passes over the "npx" shell script beside npx.cmd.
		if found, err := exec.LookPath(filepath.Join(folder, program)); err == nil && filepath.IsAbs(found) {
			return found, nil
		}
	}
	return "", fmt.Errorf("%s: %w", program, exec.ErrNotFound)
}
