package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"gander/backend/testkit"
)

func TestAProgramForANewerMacOSIsRefused(t *testing.T) {
	folder := t.TempDir()
	program := filepath.Join(folder, "program")
	source := testkit.Write(t, folder, "main.go", "package main\n\nfunc main() {}\n")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, source)
	build.Env = append(os.Environ(), "GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	testkit.OK(t, check("13.3", program))
	for promised, want := range map[string]string{"10.15": ", but 10.15 is promised", "": "is no version"} {
		err := check(promised, program)
		if err == nil {
			t.Fatalf("%q passed", promised)
		}
		testkit.Contains(t, err.Error(), want)
	}
}

func TestAMacBuildIsToldTheVersionThatIsPromised(t *testing.T) {
	testkit.NeedProgram(t, "make")
	printer := testkit.Write(t, t.TempDir(), "flags.mk", "flags:\n\t@echo \"[$$CGO_CFLAGS] [$$CGO_LDFLAGS]\"\n")
	command := exec.CommandContext(
		t.Context(),
		"make",
		"-C",
		"../..",
		"-f",
		"Makefile",
		"-f",
		printer,
		"SYSTEM=darwin",
		"flags",
	)
	output, err := command.CombinedOutput()
	testkit.OK(t, err)
	testkit.Contains(
		t,
		string(output),
		"-mmacosx-version-min=13.3] [",
		"UniformTypeIdentifiers -mmacosx-version-min=13.3]",
	)
}
