package undo

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func TestUndoingFromTheTopDownEndsAtTheFirstVersion(t *testing.T) {
	f := newFixture(t, "a")
	f.task(1, func() { f.write("a", "one") })
	f.task(2, func() {
		f.write("a", "second")
		f.write("unrelated", "stays")
	})

	f.set.Seq = 1
	outcome, err := f.Undo(t.Context(), f.set, nil)
	testkit.OK(t, err)
	testkit.Equal(t, []int{outcome.Along[0].Seq, len(outcome.Along[0].Done), len(outcome.Exceptions)}, []int{2, 1, 0})
	testkit.Equal(t, f.files(), map[string]string{"a": "a", "unrelated": "stays"})
	f.set.Seq = 2
	f.undo()
	testkit.Equal(t, f.files(), map[string]string{"a": "a"})
	f.redo()
	testkit.Equal(t, f.files(), map[string]string{"a": "second", "unrelated": "stays"})
}

func TestARedoLeavesWhatWasUndoneBeforeItsTask(t *testing.T) {
	f := newFixture(t, "a")
	f.task(1, func() { f.write("a", "unwanted") })
	f.undo()
	f.task(2, func() { f.write("a", "wanted") })
	f.undo()
	testkit.Equal(t, f.redo(), nil)
	testkit.Equal(t, f.files(), map[string]string{"a": "wanted"})
}

func TestANewFolderGoesWithTheLastTaskThatUsedIt(t *testing.T) {
	f := newFixture(t, "a.jpg", "b.pdf")
	f.task(1, func() { f.move("a.jpg", "Sorted/a.jpg") })
	f.task(2, func() { f.move("b.pdf", "Sorted/b.pdf") })
	f.set.Seq = 1
	f.undo()
	testkit.Equal(t, testkit.Names(f.root), []string{"Sorted", "a.jpg"})
	f.set.Seq = 2
	f.undo()
	testkit.Equal(t, testkit.Names(f.root), []string{"a.jpg", "b.pdf"})
}

func TestARedoBringsBackWhatTheUndoMovedAside(t *testing.T) {
	f := newFixture(t, "letter.txt", "deleted")
	f.command(func() {
		f.write("letter.txt", "the agent's")
		f.remove("deleted")
	})
	f.write("letter.txt", "the user's own")
	f.write("deleted", "the user's new one")
	mine := f.files()
	for range 2 {
		f.undo()
		testkit.Equal(t, f.files(), map[string]string{
			"letter.txt":        "letter.txt",
			"letter (kept).txt": "the user's own",
			"deleted":           "deleted",
			"deleted (kept)":    "the user's new one",
		})
		testkit.Equal(t, f.redo(), nil)
		testkit.Equal(t, f.files(), mine)
	}

	f.undo()
	f.remove("letter (kept).txt")
	testkit.Equal(t, f.redo(), []chat.Exception{{Path: f.at("letter.txt"), Why: chat.HindranceSuperseded}})
}

// tidied returns a fixture whose folder lies in another, with a task that has made each kind of change.
func tidied(t *testing.T) (f *fixture, before map[string]string) {
	f = newFixture(t)
	f.root = filepath.Join(f.root, "home", "work")
	for _, name := range []string{"edited", "deleted", "moved"} {
		f.write(name, name)
	}
	before = f.files()
	f.command(func() {
		f.write("edited", "anew")
		f.write("made", "new")
		f.remove("deleted")
		f.move("moved", "Sorted/moved")
	})
	return f, before
}

func TestChangesAreFoundAfterTheirFolderIsRenamed(t *testing.T) {
	for name, rename := range map[string]func(f *fixture) string{
		"itself": func(f *fixture) string {
			testkit.OK(t, os.Rename(f.root, f.root+" 2027"))
			return f.root + " 2027"
		},
		"with a new one under its old name": func(f *fixture) string {
			testkit.OK(t, os.Rename(f.root, f.root+" old"))
			f.write("edited", "another file")
			return f.root + " old"
		},
		"the one above it": func(f *fixture) string {
			above := filepath.Dir(f.root)
			testkit.OK(t, os.Rename(above, above+"2"))
			return filepath.Join(above+"2", "work")
		},
		"moved away, and picked for the chat": func(f *fixture) string {
			f.set.Folder = filepath.Join(disk.Real(t.TempDir()), "far")
			testkit.OK(t, os.Rename(f.root, f.set.Folder))
			return f.set.Folder
		},
		"one inside it": func(f *fixture) string {
			f.move("Sorted", "Done")
			return f.root
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, before := tidied(t)
			f.root = rename(f)
			testkit.Equal(t, f.undo(), nil)
			testkit.Equal(t, f.files(), before)
			testkit.Equal(t, len(testkit.Names(f.root)), len(before))
		})
	}
}

func TestAnUnrelatedFolderIsNotTakenForOneThatHasGone(t *testing.T) {
	f, _ := tidied(t)
	testkit.OK(t, os.RemoveAll(f.root))
	f.set.Folder = t.TempDir()
	_, err := f.Undo(t.Context(), f.set, nil)
	testkit.Problem(t, err, "problem.undoFolderMissing")
}

// copyRounded copies as a tool does that keeps dates only to two seconds.
func copyRounded(t *testing.T, from, to string) {
	testkit.OK(t, os.CopyFS(to, os.DirFS(from)))
	testkit.OK(t, filepath.Walk(from, func(path string, info os.FileInfo, err error) error {
		if err != nil {
			return err
		}
		return os.Chtimes(to+path[len(from):], time.Time{}, info.ModTime().Truncate(2*time.Second))
	}))
}

func TestChangesAreUndoneInACopyOfTheProfileAndTheFolder(t *testing.T) {
	f, before := tidied(t)
	home := disk.Real(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	copyRounded(t, f.Store.root, filepath.Join(home, "undo", "1"))
	copyRounded(t, f.root, filepath.Join(home, "work"))
	testkit.OK(t, os.RemoveAll(f.root))

	f.Store = New(filepath.Join(home, "undo"), f.skipped)
	f.root = filepath.Join(home, "work")
	testkit.Equal(t, f.undo(), nil)
	testkit.Equal(t, f.files(), before)
}

func TestAKeptFileComesBackWhateverItsDate(t *testing.T) {
	f := newFixture(t, "thesis")
	before := testkit.Tree(t, f.root)
	w := f.begin(Area{Doomed: []string{f.at("thesis")}})
	f.remove("thesis")
	testkit.OK(t, w.End())
	testkit.OK(t, os.Chtimes(f.blobs()[0], time.Time{}, time.Unix(1e9, 0)))
	testkit.Equal(t, f.undo(), nil)
	testkit.Equal(t, testkit.Tree(t, f.root), before)
}

func TestAMoveToAnotherFolderIsOneChange(t *testing.T) {
	for _, acrossDisks := range []bool{false, true} {
		f := newFixture(t, "box/a", "box/b")
		other := disk.Real(t.TempDir())
		before := f.files()
		areas := []Area{
			{Root: f.root, Doomed: []string{f.at("box")}, Moving: true},
			{Root: other, Paths: []string{filepath.Join(other, "box")}},
		}
		w, err := f.Begin(t.Context(), f.set, areas, func(int, int) {})
		testkit.OK(t, err)
		want := []string{"moved box " + filepath.ToSlash(other) + "/box"}
		if acrossDisks {
			want = nil
			for _, name := range []string{"box/a", "box/b"} {
				testkit.Write(t, other, name, name)
				testkit.OK(
					t,
					os.Chtimes(filepath.Join(other, name), time.Time{}, time.Unix(0, f.snapshot(f.at(name)).MTime)),
				)
				want = append(want, "moved "+name+" "+filepath.ToSlash(other)+"/"+name)
			}
			f.remove("box")
		} else {
			testkit.OK(t, os.Rename(f.at("box"), filepath.Join(other, "box")))
		}
		testkit.OK(t, w.End())
		testkit.Equal(t, f.changes(), want)
		testkit.Equal(t, f.onlyCopies(), nil)
		testkit.Equal(t, len(f.blobs()) > 0, acrossDisks)

		outcome, err := f.Undo(t.Context(), f.set, nil)
		testkit.OK(t, err)
		testkit.Equal(t, len(outcome.Done), len(want))
		testkit.Equal(t, f.files(), before)
		testkit.Equal(t, testkit.Names(other), nil)
	}
}

func TestAPlaceholderMovesToAnotherFolderAndBack(t *testing.T) {
	f := newFixture(t, "cloud")
	other := disk.Real(t.TempDir())
	f.lstat = func(path string) (disk.Stat, error) {
		stat, err := disk.Lstat(path)
		stat.InCloud = filepath.Base(path) == "cloud"
		return stat, err
	}
	areas := []Area{
		{Root: f.root, Doomed: []string{f.at("cloud")}, Moving: true},
		{Root: other, Paths: []string{filepath.Join(other, "cloud")}},
	}
	w, err := f.Begin(t.Context(), f.set, areas, func(int, int) {})
	testkit.OK(t, err)
	testkit.OK(t, os.Rename(f.at("cloud"), filepath.Join(other, "cloud")))
	testkit.OK(t, w.End())
	testkit.Equal(t, f.undo(), nil)
	testkit.Equal(t, testkit.Names(f.root), []string{"cloud"})
}
