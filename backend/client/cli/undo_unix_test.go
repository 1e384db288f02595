//go:build unix

package cli

import (
	"fmt"
	"path/filepath"
	"testing"

	"gander/backend/testkit"
)

func TestACommandAndThenItsUndoAreKilledAndAllComesBack(t *testing.T) {
	const job = "rm -r old; mkdir tidy; mv [0-9]* tidy; echo new > letter; "
	u := newUser(t, testkit.Use(testkit.Tool("shell", "command", job+testkit.StubbornCommand)))
	for i := range 2000 {
		testkit.Write(t, u.folder, fmt.Sprint(i), "")
	}
	testkit.Write(t, u.folder, "old/photo", "photo")
	testkit.Write(t, u.folder, "letter", "letter")
	before := testkit.Tree(t, u.folder)

	task := u.start("run", "-n", "tidy", "-t", "Tidy up")
	pids := testkit.StubbornPIDs(t, u.folder)
	testkit.OK(t, task.Process.Kill())
	task.exits(-1)
	testkit.Gone(t, pids...)

	undo := u.start("undo", "-n", "tidy")
	testkit.Eventually(
		t,
		"it is under way",
		func() bool { return len(testkit.Names(filepath.Join(u.folder, "tidy"))) < 2000 },
	)
	_ = undo.Process.Kill()
	// On a fast disk the undo has ended already.
	_ = undo.Wait()
	_ = u.start("undo", "-n", "tidy").Wait()
	testkit.Equal(t, testkit.Tree(t, u.folder), before)
}
