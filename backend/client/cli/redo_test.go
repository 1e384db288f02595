package cli

import (
	"testing"

	"gander/backend/testkit"
)

func TestRedoMakesAgainWhatUndoTookBack(t *testing.T) {
	u := newUser(t, write("a"), done)
	u.run(0, "-t", "Write")
	testkit.OK(t, u.start("undo").Wait())
	testkit.Equal(t, testkit.Names(u.folder), nil)

	out, _ := u.start("redo").exits(0)
	testkit.Contains(t, out, "made again: 1")
	testkit.Equal(t, testkit.Names(u.folder), []string{"a"})
	_, errOut := u.start("redo").exits(exitFailed)
	testkit.Contains(t, errOut, "no undone changes")
}
