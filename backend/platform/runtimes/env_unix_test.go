//go:build unix

package runtimes

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"gander/backend/testkit"
)

func TestOnAPlainMacNoneOfApplesStubsIsRun(t *testing.T) {
	standIns := t.TempDir()
	script, err := filepath.Abs("../../../build/package/macos/stand-in.sh")
	testkit.OK(t, err)
	// /usr/bin has both of these on any system.
	for _, name := range []string{"env", "id"} {
		testkit.OK(t, os.Symlink(script, filepath.Join(standIns, name)))
	}
	own := t.TempDir()
	testkit.OK(t, os.Chmod(testkit.Write(t, own, "env", "#!/bin/sh\necho \"the user's own, $1\"\n"), 0o700))

	command := exec.CommandContext(t.Context(), "/bin/sh", "-c", `env "a b"; id; echo "$? $UV_MANAGED_PYTHON"`)
	command.Env = childEnv("/usr/bin:"+own, standIns)
	output, err := command.CombinedOutput()
	testkit.OK(t, err)
	testkit.Contains(t, string(output), "the user's own, a b\n", "id: not installed.", "127 1\n")

	testkit.Equal(t, childEnv("/usr/bin:/bin", ""), []string{"PATH=/usr/bin:/bin"})
}

func TestOnlyAProjectChoosesItsOwnPython(t *testing.T) {
	pinned := []string{"UV_PYTHON=" + Python}
	testkit.Equal(t, PythonEnv("/opt/bin/uvx", []string{"notes"}), pinned)
	testkit.Equal(t, PythonEnv("uv.exe", []string{"tool", "run", "notes"}), pinned)
	testkit.Equal(t, PythonEnv("uv", []string{"run", "--no-project", "python", "main.py"}), pinned)
	testkit.Equal(t, PythonEnv("uv", []string{"run", "--directory", "notes", "main.py"}), nil)
	testkit.Equal(t, PythonEnv("npx", []string{"tool"}), nil)
}
