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
		d := newDesk(t, "box/pay")
		for _, name := range []string{"box", "box/pay"} {
			testkit.OK(t, unix.Setxattr(d.at(name), "user.xdg.tags", []byte("important"), 0))
		}
		w := d.begin(Area{Whole: whole, Doomed: []string{d.at("box")}})
		d.remove("box")
		testkit.OK(t, w.End())
		d.undo()
		for _, name := range []string{"box", "box/pay"} {
			attributes, err := disk.ReadAttributes(d.at(name))
			testkit.OK(t, err)
			testkit.Equal(t, string(attributes.Named["user.xdg.tags"]), "important")
		}
	}
}

func TestChangesAreUndoneThroughALinkLeftInTheFoldersPlace(t *testing.T) {
	d, before := tidied(t)
	elsewhere := disk.Real(t.TempDir()) + "/elsewhere"
	testkit.OK(t, os.Rename(d.root, elsewhere))
	testkit.OK(t, os.Symlink(elsewhere, d.root))
	d.root = elsewhere
	testkit.Equal(t, d.undo(), nil)
	testkit.Equal(t, d.files(), before)
}
