package desktop

import (
	"os"
	"path/filepath"
	"testing"

	"gander/backend/chat"
)

// fakeOpener makes a script the only xdg-open, and returns a function that reads what it printed.
func fakeOpener(t *testing.T, script string) func() string {
	t.Helper()
	folder := t.TempDir()
	path := filepath.Join(folder, "xdg-open")
	if err := os.WriteFile(path, []byte("#!/bin/sh\nexec >\"$0.log\"\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
	return func() string {
		log, _ := os.ReadFile(path + ".log")
		return string(log)
	}
}

func TestOnlyWebLinksMailLinksAndExistingFilesAreOpened(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("OPENAI_API_KEY", "must-not-be-inherited")
	for _, tc := range []struct {
		open            func(string) error
		target, problem string
	}{
		{OpenLink, "https://example.test/?a=1&b=$(x) y", ""},
		{OpenLink, "HTTP://example.test", ""},
		{OpenLink, "mailto:ann@example.test", ""},
		{OpenLink, "file:///tmp/run.sh", "problem.link"},
		{OpenLink, "javascript:alert(1)", "problem.link"},
		{OpenLink, "https:///no-host", "problem.link"},
		{OpenLink, "--help", "problem.link"},
		{OpenFile, folder, ""},
		{OpenFile, filepath.Join(folder, "gone"), "problem.fileMissing"},
		{OpenFile, ".", "problem.fileMissing"},
	} {
		printed := fakeOpener(t, `printf '%s' "$# $1$OPENAI_API_KEY"`)
		err := tc.open(tc.target)
		opened := err == nil && printed() == "1 "+tc.target
		refused := chat.IsProblem(err, tc.problem) && printed() == ""
		if tc.problem == "" && !opened || tc.problem != "" && !refused {
			t.Errorf("%s: error %v, opener got %q", tc.target, err, printed())
		}
	}
}

func TestFailingOrMissingOpenerIsReported(t *testing.T) {
	fakeOpener(t, "exit 3")
	failing := OpenLink("https://example.test")
	t.Setenv("PATH", t.TempDir())
	missing := OpenLink("https://example.test")
	if !chat.IsProblem(failing, "problem.open") || !chat.IsProblem(missing, "problem.open") {
		t.Errorf("failing: %v; missing: %v", failing, missing)
	}
}
