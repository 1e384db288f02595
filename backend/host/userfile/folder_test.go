package userfile

import (
	"io/fs"
	"syscall"
	"testing"
	"time"

	"gander/backend/testkit"
)

func TestAFolderThatMacOSKeepsClosedLeadsToItsSettings(t *testing.T) {
	refused := &fs.PathError{Op: "mkdir", Path: "Gander", Err: syscall.EPERM}
	testkit.Problem(t, folderNotMade("darwin", "Gander", refused), "problem.folderKeptByMac")
	testkit.Problem(t, folderNotMade("linux", "Gander", refused), "problem.folderNotMade")
	testkit.Problem(t, folderNotMade("darwin", "Gander", syscall.EACCES), "problem.folderNotMade")
}

func TestAWorkspaceIsNamedByDateAndTopic(t *testing.T) {
	parent := t.TempDir()
	for _, prompt := range []string{"../Plan: my trip?", "Plan my trip", "???"} {
		_, err := NewWorkspace(parent, prompt, time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC))
		testkit.OK(t, err)
	}
	testkit.Equal(
		t,
		testkit.Names(parent),
		[]string{"2026-03-04", "2026-03-04 Plan my trip", "2026-03-04 Plan my trip (2)"},
	)
}
