package developer

import (
	"os/exec"

	"gander/backend/platform/powershell"
	"gander/backend/safety/shellscan"
)

func shellName() string { return "Windows PowerShell 5.1, which writes UTF-8 with a byte order mark" }

func shellCommand(script, folder string) (*exec.Cmd, error) {
	args, err := powershell.Args(script, folder)
	if err != nil {
		return nil, err
	}
	return exec.Command(powershell.Program, args...), nil //nolint:noctx // the tree is ended as a whole, by follow
}

func readCommand(script string) shellscan.Analysis { return shellscan.AnalysePowerShell(script) }

// readsAsItRuns reports whether the shell is the one whose language readCommand knows.
func readsAsItRuns() bool { return true }
