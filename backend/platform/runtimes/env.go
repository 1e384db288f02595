package runtimes

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gander/backend/platform/process"
)

// Python is the range of versions that uv may run an extension on; it downloads the newest of them if none is there.
// Libraries take months to support a new Python, so the very newest cannot install many extensions.
const Python = ">=3.10,<3.14"

// ChildEnv returns the variables through which a child finds programs.
// It runs the login shell, so callers keep the answer.
func ChildEnv(root string) []string {
	return childEnv(process.SearchPath(Folders(root)...), neededStandIns())
}

// childEnv puts a folder of stand-ins, if one is given, before the programs that they replace.
func childEnv(searchPath, standIns string) []string {
	folders := filepath.SplitList(searchPath)
	at := slices.Index(folders, "/usr/bin")
	if standIns == "" || at < 0 {
		return []string{"PATH=" + searchPath}
	}
	folders = slices.Insert(folders, at, standIns)
	// In search of a Python, uv would run each on the PATH.
	return []string{"PATH=" + strings.Join(folders, string(filepath.ListSeparator)), "UV_MANAGED_PYTHON=1"}
}

// neededStandIns returns the app's folder of stand-ins on a Mac without Apple's developer tools, and else "".
// There, python3, git and others only open a dialog that offers those tools.
func neededStandIns() string {
	if runtime.GOOS != "darwin" {
		return ""
	}
	if exec.Command("/usr/bin/xcode-select", "--print-path").Run() == nil { //nolint:noctx // it ends at once
		return ""
	}
	self, err := os.Executable()
	if err != nil {
		return ""
	}
	self, err = filepath.EvalSymlinks(self)
	if err != nil {
		return ""
	}
	return filepath.Join(filepath.Dir(self), "..", "Resources", "stand-ins")
}

// PythonEnv returns the variables that hold a command of uv to [Python]. A --python among its arguments comes first.
// A project is left alone, since it names its own versions.
func PythonEnv(program string, args []string) []string {
	runsTool := withoutExtension(filepath.Base(program)) == "uvx"
	if withoutExtension(filepath.Base(program)) == "uv" {
		runsTool = len(args) > 0 && args[0] == "tool" || slices.Contains(args, "--no-project")
	}
	if !runsTool {
		return nil
	}
	return []string{"UV_PYTHON=" + Python}
}
