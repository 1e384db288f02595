package host

import (
	"path/filepath"
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func TestOneNewFolderAsksForItselfAndNotForItsParent(t *testing.T) {
	home := disk.Real(t.TempDir())
	bills := filepath.Join(home, "Bills 2027")
	c := newClient(
		t,
		testkit.Use(write(filepath.Join(bills, "x.txt")), write(filepath.Join(bills, "May", "y.txt"))),
		done,
	)
	id := c.start(chat.ModeSmart)
	dialog := c.take(forEver)
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, dialog.Folders, []string{bills})
	testkit.Equal(t, dialog.Offers[1], []chat.Grant{{Folder: bills}})
	testkit.Equal(t, testkit.Names(bills), []string{"May", "x.txt"})

	// The grant outlasts the folder, and reaches nothing beside it.
	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
	testkit.Equal(t, testkit.Names(home), nil)
	testkit.Equal(
		t,
		c.unasked(chat.ModeAuto, write(filepath.Join(bills, "z.txt")), write(filepath.Join(home, "beside.txt"))),
		"done declined",
	)
}

func TestAFolderThatMovesOutAsksForItsNewNameAlone(t *testing.T) {
	photos := filepath.Join(disk.Real(t.TempDir()), "Photos")
	c := newClient(t, testkit.Use(move("album", photos)), done)
	c.fill("album/a")
	testkit.Equal(t, c.approveAll(c.start(chat.ModeAuto))[0].Folders, []string{photos})
	testkit.Equal(t, testkit.Names(photos), []string{"a"})
}
