package store

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"gander/backend/testkit"
)

func TestPurgingSaysSoIfItCannotLookForSubTasks(t *testing.T) {
	if runtime.GOOS == "windows" {
		testkit.NotApplicable(t, "Windows takes a file in the place of a folder for a missing folder")
	}
	s := newStore(t, "a")
	must(t, s.Trash("a"))
	chats := filepath.Join(s.root, "chats")
	must(t, os.Remove(chats))
	must(t, os.WriteFile(chats, nil, 0o600))
	_, err := s.Purge(0)
	expectProblem(t, err, "problem.storeUnreadable")
}
