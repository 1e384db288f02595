package developer

import (
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestABatchSaysWhatItsPatternsPassedOver(t *testing.T) {
	d := filled(t, "a.tmp", "sub/b.tmp", "sub/deep/c.tmp", "cache.tmp/kept", "Mail.app/Contents/d.tmp")
	deeper := "*.tmp leaves out 2 more in subfolders, such as " + filepath.Join("sub", "b.tmp")
	testkit.Contains(
		t,
		d.use("copy_files", "copies", transfers("*.tmp", ".copies/")),
		"Copied 1 of 1.",
		deeper,
		"only by name: cache.tmp.",
	)
	testkit.Contains(t, d.use("move_files", "moves", transfers("*.tmp", "moved/")), "Moved 1 of 1.", deeper)
	testkit.Contains(t, d.refusal("trash_files", "paths", []string{"*.tmp"}), "nothing was done", "leaves out 3 more")

	d.put("e.tmp", "")
	testkit.Contains(
		t,
		d.use("trash_files", "paths", []string{"*.tmp", "moved", "sub/*.tmp"}),
		"\n*.tmp leaves out 1 more",
	)
	all := d.use("trash_files", "paths", []string{"**/*.tmp"})
	testkit.Contains(t, all, "Deleted 1 of 1.", "count as one file: Mail.app.", "only by name: cache.tmp.")
	testkit.Lacks(t, all, "subfolders")
}

func TestARefusedBatchSaysThatNothingWasDone(t *testing.T) {
	d := filled(t, "a", "b")
	testkit.Contains(
		t,
		d.refusal("move_files", "moves", transfers("a", "c", "missing", "d")),
		"nothing was done",
		"missing",
	)
	testkit.Equal(t, d.files(), "a b")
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
	d := filled(t, want...)
	var listed, planned []string
	for line := range strings.Lines(d.use("list_files")) {
		name, _, _ := strings.Cut(line, "\t")
		listed = append(listed, name)
	}
	for _, move := range d.preview("trash_files", "paths", []string{"scan*"}).Moves {
		planned = append(planned, filepath.Base(move.From))
	}
	testkit.Equal(t, listed, want)
	testkit.Equal(t, planned, want)
}
