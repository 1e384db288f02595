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
	// Without a home folder, the places in it are not absolute, and are dropped below.
	home, _ := os.UserHomeDir()
	inherited := filepath.SplitList(os.Getenv("PATH"))
	candidates := slices.Concat(inherited, filepath.SplitList(loginPath()), usualPlaces(home), own)
	var folders []string
	for _, folder := range candidates {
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
	command.Dir = folder
	command.Env = env
	return command, wrapBatchFile(command)
}

// Find returns a program's full name, with its extension on Windows, since that decides how arguments are quoted.
func Find(program, workingFolder string, env []string) (string, error) {
	if filepath.IsAbs(program) {
		return exec.LookPath(program)
	}
	if filepath.Base(program) != program {
		return exec.LookPath(filepath.Join(workingFolder, program))
	}
	var path string
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); strings.EqualFold(name, "PATH") {
			// The last PATH counts, as it does for os/exec.
			path = value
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
