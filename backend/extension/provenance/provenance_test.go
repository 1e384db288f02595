package provenance

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"gander/backend/testkit"
)

func TestAProgramInTheRealTempFolderIsDoubted(t *testing.T) {
	testkit.Equal(t, Suspect(t.Context(), testkit.Write(t, t.TempDir(), "program", "")), InTemp)
}

func TestTheSystemsOwnShellIsNotDoubted(t *testing.T) {
	shell := "/bin/sh"
	if runtime.GOOS == "windows" {
		shell = "cmd"
	}
	path, err := exec.LookPath(shell)
	testkit.OK(t, err)
	testkit.Equal(t, Suspect(t.Context(), path), "")
}

func TestSHA256(t *testing.T) {
	digest, err := SHA256(testkit.Write(t, t.TempDir(), "program", "abc"))
	testkit.OK(t, err)
	testkit.Equal(t, digest, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
	if _, err := SHA256(filepath.Join(t.TempDir(), "missing")); err == nil {
		t.Error("a missing file has a digest")
	}
}
