package cli

import (
	"path/filepath"
	"testing"

	"gander/backend/testkit"
)

func TestWhatAChatThatIsNotKeptDeletesGoesToTheBin(t *testing.T) {
	u := newUser(t, testkit.Use(testkit.Tool("trash_files", "paths", []string{"thesis.txt"})), done)
	data := t.TempDir()
	u.env = append(u.env, "XDG_DATA_HOME="+data)
	testkit.Write(t, u.folder, "thesis.txt", "years of work")

	u.run(0, "--no-session", "-t", "Delete it")
	testkit.Equal(t, testkit.Names(u.folder), nil)
	testkit.Equal(t, testkit.Read(t, data, "Trash", "files", "thesis.txt"), "years of work")
}

func TestWithoutABinItStaysInTheProfile(t *testing.T) {
	u := newUser(t, testkit.Use(testkit.Tool("trash_files", "paths", []string{"thesis.txt"})), done)
	u.env = append(u.env, "XDG_DATA_HOME="+testkit.Write(t, t.TempDir(), "no folder", ""))
	testkit.Write(t, u.folder, "thesis.txt", "years of work")

	u.run(0, "--no-session", "-t", "Delete it")
	waiting, err := filepath.Glob(filepath.Join(u.home, "undo", "1", "deleted", "*", "thesis.txt"))
	testkit.OK(t, err)
	testkit.Equal(t, len(waiting), 1)
	testkit.Equal(t, testkit.Read(t, waiting[0]), "years of work")
}
