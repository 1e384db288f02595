package testkit

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Office has the real LibreOffice convert files to a format such as "pdf" or "xlsx:Calc MS Excel 2007 XML", and
// returns the new files' paths. Each call takes seconds, so give it many files.
// Without LibreOffice, it ends the test as [Missing] does.
func Office(t testing.TB, format string, files ...string) (converted []string) {
	t.Helper()
	program := NeedProgram(t, "soffice")
	folder := t.TempDir()
	arguments := []string{
		"-env:UserInstallation=file://" + filepath.ToSlash(t.TempDir()),
		"--headless",
		"--convert-to",
		format,
		"--outdir",
		folder,
	}
	output, err := exec.CommandContext(t.Context(), program, append(arguments, files...)...).CombinedOutput()
	if err != nil || len(Names(folder)) != len(files) {
		t.Fatalf("LibreOffice made %v: %v\n%s", Names(folder), err, output)
	}
	ending, _, _ := strings.Cut(format, ":")
	for _, file := range files {
		stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
		converted = append(converted, filepath.Join(folder, stem+"."+ending))
	}
	return converted
}
