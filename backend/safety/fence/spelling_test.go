package fence_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/testkit"
)

func TestAFullPathInAnotherSpellingOfTheFolderIsInside(t *testing.T) {
	top := disk.Real(t.TempDir())
	contract := testkit.Write(t, top, "anna/Verträge/a.txt", "text")
	if _, err := os.Stat(filepath.Join(top, "ANNA")); err != nil {
		// This disk tells the two apart, so a link leads to the same folder.
		testkit.OK(t, os.Symlink("anna", filepath.Join(top, "ANNA")))
	}
	within := &fence.Fence{Folder: filepath.Join(top, "ANNA", "Verträge")}
	testkit.Equal(t, within.Existing(contract), filepath.Join(within.Folder, "a.txt"))
}

func TestAFolderThatOnlyReadsAlikeStaysOutside(t *testing.T) {
	top := disk.Real(t.TempDir())
	own := testkit.Write(t, top, "Verträge/a.txt", "own")
	other := testkit.Write(t, top, "verträge/a.txt", "other")
	within := &fence.Fence{Folder: filepath.Dir(own)}
	isOneFolder := testkit.Read(t, own) == "other"
	testkit.Equal(t, within.Access(within.Follow(other), false) == fence.Inside, isOneFolder)
}

func TestWhatIsHiddenOrIgnoredIsSoInEitherFormOfAnAccent(t *testing.T) {
	const joined, apart = "ä", "a\u0308"
	for listed, named := range map[string]string{joined: apart, apart: joined} {
		within := holding(t)
		within.Hidden = []string{filepath.Join(within.Folder, "Ger"+listed+"te")}
		list := testkit.Write(t, within.Folder, ".ganderignore", "Vertr"+listed+"ge/\n")
		contract := filepath.Join(within.Folder, "Vertr"+named+"ge", "a.txt")
		testkit.Equal(t, within.Access(contract, false), fence.Ignored)
		testkit.Equal(t, fence.Lists(list, contract), true)
		testkit.Equal(
			t,
			within.Access(filepath.Join(within.Folder, strings.ToUpper("Ger"+named+"te"), "key"), false),
			fence.Hidden,
		)
	}
}
