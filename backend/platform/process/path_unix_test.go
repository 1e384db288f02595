//go:build unix

package process

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func script(t *testing.T, folder, name, body string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAProgramThatOnlyTheLoginShellKnowsIsFoundAndFindsItsOwn(t *testing.T) {
	tools := t.TempDir()
	script(t, tools, "fake-npx", `fake-node "$1"`)
	script(t, tools, "fake-node", `echo "ran $1"`)
	t.Setenv("PATH", "/usr/bin:/bin")
	t.Setenv("SHELL", script(t, t.TempDir(), "shell", `printf 'Welcome'; PATH="`+tools+`:$PATH"; shift 3; eval "$1"`))

	command, err := Command("", CleanEnv("PATH="+SearchPath()), "fake-npx", "a & b")
	if err != nil {
		t.Fatal(err)
	}
	if output, err := command.Output(); string(output) != "ran a & b\n" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestAProgramInTheWorkingFolderIsNeverFoundByName(t *testing.T) {
	t.Chdir(t.TempDir())
	script(t, ".", "planted", "")
	t.Setenv("SHELL", "")
	t.Setenv("PATH", ".::/bin")
	if _, err := Command("", []string{"PATH=" + SearchPath()}, "planted"); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
