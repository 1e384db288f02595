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
	d := newDesk(t, "a")
	d.task(1, func() { d.write("a", "one") })
	d.task(2, func() {
		d.write("a", "second")
		d.write("unrelated", "stays")
	})

	d.set.Seq = 1
	outcome, err := d.Undo(t.Context(), d.set, nil)
	testkit.OK(t, err)
	testkit.Equal(t, []int{outcome.Along[0].Seq, len(outcome.Along[0].Done), len(outcome.Exceptions)}, []int{2, 1, 0})
	testkit.Equal(t, d.files(), map[string]string{"a": "a", "unrelated": "stays"})
	d.set.Seq = 2
	d.undo()
	testkit.Equal(t, d.files(), map[string]string{"a": "a"})
	d.redo()
	testkit.Equal(t, d.files(), map[string]string{"a": "second", "unrelated": "stays"})
}

func TestARedoLeavesWhatWasUndoneBeforeItsTask(t *testing.T) {
	d := newDesk(t, "a")
	d.task(1, func() { d.write("a", "unwanted") })
	d.undo()
	d.task(2, func() { d.write("a", "wanted") })
	d.undo()
	testkit.Equal(t, d.redo(), nil)
	testkit.Equal(t, d.files(), map[string]string{"a": "wanted"})
}

func TestANewFolderGoesWithTheLastTaskThatUsedIt(t *testing.T) {
	d := newDesk(t, "a.jpg", "b.pdf")
	d.task(1, func() { d.move("a.jpg", "Sorted/a.jpg") })
	d.task(2, func() { d.move("b.pdf", "Sorted/b.pdf") })
	d.set.Seq = 1
	d.undo()
	testkit.Equal(t, testkit.Names(d.root), []string{"Sorted", "a.jpg"})
	d.set.Seq = 2
	d.undo()
	testkit.Equal(t, testkit.Names(d.root), []string{"a.jpg", "b.pdf"})
}

func TestARedoBringsBackWhatTheUndoMovedAside(t *testing.T) {
	d := newDesk(t, "letter.txt", "deleted")
	d.command(func() {
		d.write("letter.txt", "the agent's")
		d.remove("deleted")
	})
	d.write("letter.txt", "the user's own")
	d.write("deleted", "the user's new one")
	mine := d.files()
	for range 2 {
		d.undo()
		testkit.Equal(t, d.files(), map[string]string{
			"letter.txt":        "letter.txt",
			"letter (kept).txt": "the user's own",
			"deleted":           "deleted",
			"deleted (kept)":    "the user's new one",
		})
		testkit.Equal(t, d.redo(), nil)
		testkit.Equal(t, d.files(), mine)
	}

	d.undo()
	d.remove("letter (kept).txt")
	testkit.Equal(t, d.redo(), []chat.Exception{{Path: d.at("letter.txt"), Why: chat.HindranceSuperseded}})
}

// tidied returns a desk whose folder lies in another, with a task that has made each kind of change.
func tidied(t *testing.T) (d *desk, before map[string]string) {
	d = newDesk(t)
	d.root = filepath.Join(d.root, "home", "work")
	for _, name := range []string{"edited", "deleted", "moved"} {
		d.write(name, name)
	}
	before = d.files()
	d.command(func() {
		d.write("edited", "anew")
		d.write("made", "new")
		d.remove("deleted")
		d.move("moved", "Sorted/moved")
	})
	return d, before
}

func TestChangesAreFoundAfterTheirFolderIsRenamed(t *testing.T) {
	for name, rename := range map[string]func(d *desk) string{
		"itself": func(d *desk) string {
			testkit.OK(t, os.Rename(d.root, d.root+" 2027"))
			return d.root + " 2027"
		},
		"with a new one under its old name": func(d *desk) string {
			testkit.OK(t, os.Rename(d.root, d.root+" old"))
			d.write("edited", "another file")
			return d.root + " old"
		},
		"the one above it": func(d *desk) string {
			above := filepath.Dir(d.root)
			testkit.OK(t, os.Rename(above, above+"2"))
			return filepath.Join(above+"2", "work")
		},
		"moved away, and picked for the chat": func(d *desk) string {
			d.set.Folder = filepath.Join(disk.Real(t.TempDir()), "far")
			testkit.OK(t, os.Rename(d.root, d.set.Folder))
			return d.set.Folder
		},
		"one inside it": func(d *desk) string {
			d.move("Sorted", "Done")
			return d.root
		},
	} {
		t.Run(name, func(t *testing.T) {
			d, before := tidied(t)
			d.root = rename(d)
			testkit.Equal(t, d.undo(), nil)
			testkit.Equal(t, d.files(), before)
			testkit.Equal(t, len(testkit.Names(d.root)), len(before))
		})
	}
}

func TestAnUnrelatedFolderIsNotTakenForOneThatHasGone(t *testing.T) {
	d, _ := tidied(t)
	testkit.OK(t, os.RemoveAll(d.root))
	d.set.Folder = t.TempDir()
	_, err := d.Undo(t.Context(), d.set, nil)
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
	d, before := tidied(t)
	home := disk.Real(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	copyRounded(t, d.Store.root, filepath.Join(home, "undo", "1"))
	copyRounded(t, d.root, filepath.Join(home, "work"))
	testkit.OK(t, os.RemoveAll(d.root))

	d.Store = New(filepath.Join(home, "undo"), d.skipped)
	d.root = filepath.Join(home, "work")
	testkit.Equal(t, d.undo(), nil)
	testkit.Equal(t, d.files(), before)
}

func TestAKeptFileComesBackWhateverItsDate(t *testing.T) {
	d := newDesk(t, "thesis")
	before := testkit.Tree(t, d.root)
	w := d.begin(Area{Doomed: []string{d.at("thesis")}})
	d.remove("thesis")
	testkit.OK(t, w.End())
	testkit.OK(t, os.Chtimes(d.blobs()[0], time.Time{}, time.Unix(1e9, 0)))
	testkit.Equal(t, d.undo(), nil)
	testkit.Equal(t, testkit.Tree(t, d.root), before)
}

func TestAMoveToAnotherFolderIsOneChange(t *testing.T) {
	for _, acrossDisks := range []bool{false, true} {
		d := newDesk(t, "box/a", "box/b")
		other := disk.Real(t.TempDir())
		before := d.files()
		areas := []Area{
			{Root: d.root, Doomed: []string{d.at("box")}, Moving: true},
			{Root: other, Paths: []string{filepath.Join(other, "box")}},
		}
		w, err := d.Begin(t.Context(), d.set, areas, func(int, int) {})
		testkit.OK(t, err)
		want := []string{"moved box " + filepath.ToSlash(other) + "/box"}
		if acrossDisks {
			want = nil
			for _, name := range []string{"box/a", "box/b"} {
				testkit.Write(t, other, name, name)
				testkit.OK(
					t,
					os.Chtimes(filepath.Join(other, name), time.Time{}, time.Unix(0, d.look(d.at(name)).MTime)),
				)
				want = append(want, "moved "+name+" "+filepath.ToSlash(other)+"/"+name)
			}
			d.remove("box")
		} else {
			testkit.OK(t, os.Rename(d.at("box"), filepath.Join(other, "box")))
		}
		testkit.OK(t, w.End())
		testkit.Equal(t, d.changes(), want)
		testkit.Equal(t, d.onlyCopies(), nil)
		testkit.Equal(t, len(d.blobs()) > 0, acrossDisks)

		outcome, err := d.Undo(t.Context(), d.set, nil)
		testkit.OK(t, err)
		testkit.Equal(t, len(outcome.Done), len(want))
		testkit.Equal(t, d.files(), before)
		testkit.Equal(t, testkit.Names(other), nil)
	}
}

func TestAPlaceholderMovesToAnotherFolderAndBack(t *testing.T) {
	d := newDesk(t, "cloud")
	other := disk.Real(t.TempDir())
	d.lstat = func(path string) (disk.Stat, error) {
		stat, err := disk.Lstat(path)
		stat.InCloud = filepath.Base(path) == "cloud"
		return stat, err
	}
	areas := []Area{
		{Root: d.root, Doomed: []string{d.at("cloud")}, Moving: true},
		{Root: other, Paths: []string{filepath.Join(other, "cloud")}},
	}
	w, err := d.Begin(t.Context(), d.set, areas, func(int, int) {})
	testkit.OK(t, err)
	testkit.OK(t, os.Rename(d.at("cloud"), filepath.Join(other, "cloud")))
	testkit.OK(t, w.End())
	testkit.Equal(t, d.undo(), nil)
	testkit.Equal(t, testkit.Names(d.root), []string{"cloud"})
}
