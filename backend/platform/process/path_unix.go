//go:build unix

package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"
)

// loginShellTimeout is needed because a shell's profile can wait for input, or for a network drive.
const loginShellTimeout = 3 * time.Second

// loginPath returns the PATH of the user's login shell, or "" if that cannot be had.
func loginPath() string {
	shell := os.Getenv("SHELL")
	if !filepath.IsAbs(shell) {
		return ""
	}
	// Version managers such as nvm set themselves up in interactive shells only.
	// Every shell can run env, and whatever a profile prints comes before its output.
	command := exec.Command(shell, "-i", "-l", "-c", "echo; /usr/bin/env") //nolint:noctx // a tree is ended as a whole
	output := &Capture{Keep: 256 << 10}
	command.Env = CleanEnv()
	command.Stdout = output
	tree, err := Start(command)
	if err != nil {
		return ""
	}
	select {
	case <-tree.Exited():
	case <-time.After(loginShellTimeout):
		tree.Kill()
	}
	var path string
	for _, line := range regexp.MustCompile(`(?m)^PATH=(.*)$`).FindAllStringSubmatch(output.String(), -1) {
		path = line[1]
	}
	return path
}

func usualPlaces(home string) []string {
	return []string{
		"/opt/homebrew/bin", "/usr/local/bin",
		filepath.Join(home, ".local/bin"), filepath.Join(home, ".volta/bin"), filepath.Join(home, ".cargo/bin"),
	}
}

// wrapBatchFile has nothing to do, since only Windows has batch files.
func wrapBatchFile(*exec.Cmd) error { return nil }
