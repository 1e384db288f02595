package developer

import (
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestABatchSaysWhatItsPatternsPassedOver(t *testing.T) {
	f := filled(t, "a.tmp", "sub/b.tmp", "sub/deep/c.tmp", "cache.tmp/kept", "Mail.app/Contents/d.tmp")
	deeper := "*.tmp leaves out 2 more in subfolders, such as " + filepath.Join("sub", "b.tmp")
	testkit.Contains(
		t,
		f.use("copy_files", "copies", transfers("*.tmp", ".copies/")),
		"Copied 1 of 1.",
		deeper,
		"only by name: cache.tmp.",
	)
	testkit.Contains(t, f.use("move_files", "moves", transfers("*.tmp", "moved/")), "Moved 1 of 1.", deeper)
	testkit.Contains(t, f.refusal("trash_files", "paths", []string{"*.tmp"}), "nothing was done", "leaves out 3 more")

	f.put("e.tmp", "")
	testkit.Contains(
		t,
		f.use("trash_files", "paths", []string{"*.tmp", "moved", "sub/*.tmp"}),
		"\n*.tmp leaves out 1 more",
	)
	all := f.use("trash_files", "paths", []string{"**/*.tmp"})
	testkit.Contains(t, all, "Deleted 1 of 1.", "count as one file: Mail.app.", "only by name: cache.tmp.")
	testkit.Lacks(t, all, "subfolders")
}

func TestARefusedBatchSaysThatNothingWasDone(t *testing.T) {
	f := filled(t, "a", "b")
	testkit.Contains(
		t,
		f.refusal("move_files", "moves", transfers("a", "c", "missing", "d")),
		"nothing was done",
		"missing",
	)
	testkit.Equal(t, f.files(), "a b")
}

func TestListingsCountAsPeopleDo(t *testing.T) {
	want := []string{
		"scan",
		"scan 01.txt",
		"scan 1.txt",
		"scan 2",
		"scan 2.txt",
		"scan 10.txt",
		"scan 99999999999999999999.txt",
		"scan a.txt",
	}
	f := filled(t, want...)
	var listed, planned []string
	for line := range strings.Lines(f.use("list_files")) {
		name, _, _ := strings.Cut(line, "\t")
		listed = append(listed, name)
	}
	for _, move := range f.preview("trash_files", "paths", []string{"scan*"}).Moves {
		planned = append(planned, filepath.Base(move.From))
	}
	testkit.Equal(t, listed, want)
	testkit.Equal(t, planned, want)
}
