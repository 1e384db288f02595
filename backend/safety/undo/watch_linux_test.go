package undo

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func TestWhatComesBackHasItsTags(t *testing.T) {
	for _, whole := range []bool{false, true} {
		f := newFixture(t, "box/pay")
		for _, name := range []string{"box", "box/pay"} {
			testkit.OK(t, unix.Setxattr(f.at(name), "user.xdg.tags", []byte("important"), 0))
		}
		w := f.begin(Area{Whole: whole, Doomed: []string{f.at("box")}})
		f.remove("box")
		testkit.OK(t, w.End())
		f.undo()
		for _, name := range []string{"box", "box/pay"} {
			attributes, err := disk.ReadAttributes(f.at(name))
			testkit.OK(t, err)
			testkit.Equal(t, string(attributes.Named["user.xdg.tags"]), "important")
		}
	}
}

func TestChangesAreUndoneThroughALinkLeftInTheFoldersPlace(t *testing.T) {
	f, before := tidied(t)
	elsewhere := disk.Real(t.TempDir()) + "/elsewhere"
	testkit.OK(t, os.Rename(f.root, elsewhere))
	testkit.OK(t, os.Symlink(elsewhere, f.root))
	f.root = elsewhere
	testkit.Equal(t, f.undo(), nil)
	testkit.Equal(t, f.files(), before)
}
