package local

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"gander/backend/platform/runtimes"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "llama-server.exe" {
		standIn()
	}
	testkit.Main(m)
}

// standIn ends as Windows ends a program whose runtime is missing or too old.
func standIn() {
	for _, name := range vcRuntimeFiles {
		version, err := os.ReadFile(filepath.Join(filepath.Dir(os.Args[0]), name))
		if err != nil {
			os.Exit(statusLibraryNotFound)
		}
		if string(version) != "new" {
			os.Exit(statusAccessViolation)
		}
	}
	os.Exit(0)
}

func TestAMissingRuntimeIsBorrowedOrElseNamed(t *testing.T) {
	programs := t.TempDir()
	t.Setenv("ProgramFiles(x86)", programs)
	lend := func(folder, version string) {
		for _, name := range vcRuntimeFiles {
			testkit.Write(t, filepath.Join(programs, "Microsoft", folder), name, version)
		}
	}
	r := NewRunner(
		t.TempDir(),
		http.DefaultClient,
		func(context.Context) ([]string, error) { return []string{"PATH=" + programs}, nil },
	)
	home := runtimes.Llama.Home(r.folder)
	self, err := os.Executable()
	testkit.OK(t, err)
	testkit.Write(t, home, "llama-server.exe", testkit.Read(t, self))

	lend("EdgeWebView/Application/120.0", "old")
	testkit.Problem(t, r.Check(t.Context()), "problem.llamaRuntime")
	testkit.Equal(t, testkit.Names(home), []string{"llama-server.exe"})

	lend("Edge/Application/140.0", "new")
	testkit.OK(t, r.Check(t.Context()))
	testkit.Equal(t, testkit.Read(t, home, "msvcp140.dll"), "new")
}
