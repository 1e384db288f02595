package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// loginPath is empty, because here an app gets the same PATH as a terminal.
func loginPath() string { return "" }

// usualPlaces covers what was installed since Gander started.
func usualPlaces(home string) []string {
	return []string{
		filepath.Join(os.Getenv("ProgramFiles"), "nodejs"), filepath.Join(os.Getenv("APPDATA"), "npm"),
		filepath.Join(home, ".local", "bin"),
	}
}

// wrapBatchFile runs a batch file such as npx.cmd through cmd.exe, whose rules for
// quoting are not the ones that os/exec follows.
func wrapBatchFile(command *exec.Cmd) error {
	if extension := strings.ToLower(filepath.Ext(command.Path)); extension != ".cmd" && extension != ".bat" {
		return nil
	}
	line, err := batchLine(append([]string{command.Path}, command.Args[1:]...))
	command.Path = filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: line}
	return err
}
