package testkit

import (
	"os"
	"os/exec"
	"testing"
)

// PowerShellPath returns Windows' own PowerShell, or else PowerShell 7 from the PATH or from build/setup.sh.
// If there is none, it ends the test as [Missing] does.
func PowerShellPath(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"powershell.exe", "pwsh"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return Fetched(t, "build/tools/powershell/bin/pwsh")
}

// PowerShell returns a command that runs the program of [PowerShellPath] in a folder.
func PowerShell(t testing.TB, folder string, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), PowerShellPath(t), args...)
	command.Dir = folder
	command.Env = append(os.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	return command
}
