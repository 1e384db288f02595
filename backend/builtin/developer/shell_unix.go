//go:build unix

package developer

import (
	"os/exec"

	"gander/backend/safety/shellscan"
)

// shellName returns the shell that runs commands. It prefers bash, which models write for, to the user's own shell.
func shellName() string {
	if _, err := exec.LookPath("bash"); err == nil {
		return "bash"
	}
	return "sh"
}

func shellCommand(script, _ string) (*exec.Cmd, error) {
	return exec.Command(shellName(), "-c", "--", script), nil //nolint:noctx // the tree is ended as a whole, by follow
}

func readCommand(script string) shellscan.Analysis { return shellscan.AnalyseBash(script) }

// readsAsItRuns reports whether the shell is the one whose language readCommand knows.
func readsAsItRuns() bool { return shellName() == "bash" }
