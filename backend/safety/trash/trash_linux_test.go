package trash

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestTheTrashHoldsEachFileUnderItsNameWithItsOrigin(t *testing.T) {
	data := t.TempDir()
	store := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	long := strings.Repeat("é", 127)
	for _, origin := range []string{"/work/tax 100%.txt", "/other/tax 100%.txt", "/work/" + long, "/work/two\nlines"} {
		testkit.Write(t, store, "kept", origin)
		testkit.OK(t, Put(filepath.Join(store, "kept"), origin))
	}
	testkit.Equal(t, testkit.Read(t, data, "Trash/files/tax 100% (2).txt"), "/other/tax 100%.txt")
	testkit.Contains(
		t,
		testkit.Read(t, data, "Trash/info/tax 100%.txt.trashinfo"),
		"[Trash Info]\nPath=/work/tax%20100%25.txt\nDeletionDate=",
	)
	testkit.Contains(t, testkit.Read(t, data, "Trash/info/two\nlines.trashinfo"), "Path=/work/two%0Alines\n")
	testkit.Equal(t, len(testkit.Names(filepath.Join(data, "Trash", "files"))), 4)
}

func TestWithNoTrashTheFileStays(t *testing.T) {
	data := t.TempDir()
	store := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	testkit.OK(t, os.WriteFile(filepath.Join(data, "Trash"), nil, 0o600))
	testkit.Write(t, store, "kept", "the only copy")
	testkit.Equal(t, Put(filepath.Join(store, "kept"), "/work/a") != nil, true)
	testkit.Equal(t, testkit.Read(t, store, "kept"), "the only copy")
}
