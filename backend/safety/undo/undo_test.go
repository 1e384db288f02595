package undo

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

// A fixture is a store and a folder, with one set.
type fixture struct {
	*Store
	t    testing.TB
	root string
	set  Set
	// bin stands for the trash. It holds each file under its original name.
	bin string
}

func newFixture(t testing.TB, files ...string) *fixture {
	f := &fixture{
		Store: New(t.TempDir(), func(string) bool { return false }),
		t:     t,
		root:  disk.Real(t.TempDir()),
		bin:   t.TempDir(),
	}
	f.set = Set{Chat: "chat", Seq: 1}
	// Otherwise the machine's speed would decide what is doubtful.
	f.limits.shortCall = time.Hour
	f.toTrash = func(path, origin string) error { return os.Rename(path, filepath.Join(f.bin, filepath.Base(origin))) }
	for _, name := range files {
		f.write(name, name)
	}
	return f
}

func (f *fixture) at(name string) string { return filepath.Join(f.root, name) }

func (f *fixture) write(name, content string) { testkit.Write(f.t, f.root, name, content) }

func (f *fixture) move(from, to string) {
	testkit.OK(f.t, os.MkdirAll(filepath.Dir(f.at(to)), 0o700))
	testkit.OK(f.t, os.Rename(f.at(from), f.at(to)))
}

func (f *fixture) remove(name string) { testkit.OK(f.t, os.RemoveAll(f.at(name))) }

func (f *fixture) begin(area Area) *Watch {
	area.Root = f.root
	w, err := f.Begin(context.Background(), f.set, []Area{area}, func(int, int) {})
	testkit.OK(f.t, err)
	return w
}

// die leaves a watch as the death of its process would, and returns its intent's file.
func die(w *Watch) string {
	w.segment.close()
	w.releaseLocks()
	return w.segment.file
}

// restart stands for a new process.
func (f *fixture) restart() {
	old := f.Store
	f.Store = New(filepath.Dir(old.root), old.skipped)
	f.limits = old.limits
	f.toTrash = old.toTrash
	f.Recover()
}

// task makes a set of its own.
func (f *fixture) task(seq int, do func()) {
	f.set.Seq = seq
	f.command(do)
}

func (f *fixture) redo() []chat.Exception {
	outcome, err := f.Redo(context.Background(), f.set, nil)
	testkit.OK(f.t, err)
	return outcome.Exceptions
}

// command does something that tells nothing beforehand.
func (f *fixture) command(do func()) Coverage {
	w := f.begin(Area{Whole: true})
	do()
	testkit.OK(f.t, w.End())
	return w.Coverage
}

func (f *fixture) changes() (lines []string) {
	changes, err := f.Changes(f.set)
	testkit.OK(f.t, err)
	for _, c := range changes {
		line := strings.Join(strings.Fields(fmt.Sprint(c.Kind, " ", c.From, " ", c.Path)), " ")
		lines = append(lines, filepath.ToSlash(strings.ReplaceAll(line, f.root+string(filepath.Separator), "")))
	}
	return lines
}

func (f *fixture) undo(names ...string) []chat.Exception {
	changes, _ := f.Changes(f.set)
	var ids []string
	for _, name := range names {
		ids = append(
			ids,
			changes[slices.IndexFunc(changes, func(c FileChange) bool { return c.Path == f.at(name) })].ID,
		)
	}
	outcome, err := f.Undo(context.Background(), f.set, ids)
	testkit.OK(f.t, err)
	return outcome.Exceptions
}

func (f *fixture) files() map[string]string { return f.filesIn(f.root) }

func (f *fixture) filesIn(folder string) map[string]string {
	files := map[string]string{}
	testkit.OK(f.t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = testkit.Read(f.t, folder, name)
		}
		return err
	}))
	return files
}

func TestATasksCallsAddUpToItsNetChanges(t *testing.T) {
	f := newFixture(t, "edited", "moved", "old/a", "album/1", "album/deep/2", "back")
	before := testkit.Tree(t, f.root)
	f.command(func() {
		f.write("edited", "new")
		f.write("passing", "")
		f.move("moved", "tidy/moved")
		f.move("album", "photos")
		f.move("back", "forth")
	})
	f.command(func() {
		f.remove("passing")
		f.remove("old")
		f.write("tidy/new", "")
		f.move("forth", "back")
	})
	testkit.Equal(
		t,
		f.changes(),
		[]string{"moved album photos", "edited edited", "moved moved tidy/moved", "deleted old/a", "created tidy/new"},
	)
	changes, _ := f.Changes(f.set)
	testkit.Equal(t, changes[0].Files, 2)
	was, is, err := f.Contents(f.set, changes[1].ID, 100)
	testkit.OK(t, err)
	testkit.Equal(t, []string{string(was), string(is)}, []string{"edited", "new"})

	after := testkit.Tree(t, f.root)
	testkit.Equal(t, f.undo(), nil)
	testkit.Equal(t, testkit.Tree(t, f.root), before)
	_, err = f.Redo(t.Context(), f.set, nil)
	testkit.OK(t, err)
	testkit.Equal(t, testkit.Tree(t, f.root), after)
}

func TestSomeAreUndoneWithWhatBelongsToThem(t *testing.T) {
	f := newFixture(t, "a", "b", "c", "d")
	f.command(func() {
		f.move("a", "x")
		f.move("b", "a")
		f.move("x", "b")
		f.move("c", "new/c")
		f.move("d", "new/d")
	})
	f.undo("a", "new/c")
	testkit.Equal(t, f.files(), map[string]string{"a": "a", "b": "b", "c": "c", "new/d": "d"})
	f.undo("new/d")
	testkit.Equal(t, testkit.Names(f.root), []string{"a", "b", "c", "d"})
}

func TestWhatTheUserDidSinceIsKept(t *testing.T) {
	f := newFixture(t, "letter.txt", "moved", "deleted", "vanishes", "between")
	f.command(func() {
		f.write("letter.txt", "the agent's")
		f.write("made/new", "the agent's")
		f.write("between", "the agent's")
		f.move("moved", "there")
		f.move("vanishes", "gone")
		f.remove("deleted")
	})
	f.write("between", "the user's, in between")
	f.command(func() { f.write("between", "the agent's again") })
	for _, name := range []string{"letter.txt", "made/new", "there", "deleted", "unrelated"} {
		f.write(name, "the user's")
	}
	f.remove("gone")

	var why []chat.Hindrance
	for _, exception := range f.undo() {
		why = append(why, exception.Why)
	}
	testkit.Equal(
		t,
		why,
		[]chat.Hindrance{chat.HindranceChanged, chat.HindranceGone, chat.HindranceBeside, chat.HindranceBeside},
	)
	testkit.Equal(t, f.files(), map[string]string{
		"letter.txt":        "letter.txt",
		"letter (kept).txt": "the user's",
		"made/new":          "the user's",
		"moved":             "the user's",
		"deleted":           "deleted",
		"deleted (kept)":    "the user's",
		"unrelated":         "the user's",
		"between":           "the user's, in between",
		"between (earlier)": "between",
	})
}

func TestBeyondTheBudgetOnlyAWriteInPlaceIsLostAndThatIsSaidFirst(t *testing.T) {
	f := newFixture(t, "a.jpg", "b.jpg", "notes.txt")
	if f.supports(disk.Clone, f.snapshot(f.at("a.jpg"))) {
		testkit.NotApplicable(t, "this disk has clones, which need no budget")
	}
	f.limits.folderBytes = int64(len("notes.txt"))
	foreseen, err := f.Survey(t.Context(), f.root)
	testkit.OK(t, err)
	testkit.Equal(t, foreseen, Coverage{Exposed: Files{2, "a.jpg"}})
	testkit.Equal(t, f.Used(), 0)

	testkit.Equal(t, f.command(func() {
		f.write("notes.txt", "in place")
		f.write("a.jpg", "in place")
		f.remove("b.jpg")
	}), foreseen)
	changes, _ := f.Changes(f.set)
	testkit.Equal(t, []bool{changes[0].Lost, changes[1].Lost}, []bool{true, false})
	testkit.Equal(t, f.undo(), []chat.Exception{{Path: f.at("a.jpg"), Why: chat.HindranceLost}})
	testkit.Equal(t, f.files(), map[string]string{"a.jpg": "in place", "b.jpg": "b.jpg", "notes.txt": "notes.txt"})

	f.limits.files = 2
	testkit.Equal(t, f.command(func() {}), Coverage{TooMany: true})
}

func TestAPlaceholderIsNeverOpenedOrLinkedButItsMoveIsUndone(t *testing.T) {
	f := newFixture(t, "cloud")
	id := f.snapshot(f.at("cloud")).ID
	f.lstat = func(path string) (disk.Stat, error) {
		stat, err := disk.Lstat(path)
		stat.InCloud = stat.ID == id
		return stat, err
	}
	testkit.Equal(t, f.command(func() { f.move("cloud", "sky") }), Coverage{Bare: Files{1, "cloud"}})
	testkit.Equal(t, f.blobs(), nil)
	f.undo()
	testkit.Equal(t, testkit.Names(f.root), []string{"cloud"})

	_, err := f.Begin(t.Context(), f.set, []Area{{Root: f.root, Doomed: []string{f.at("cloud")}}}, func(int, int) {})
	testkit.Contains(t, fmt.Sprint(err), "only in the cloud")
}

func TestAWriteThatPutsTheOldDateBackIsSeen(t *testing.T) {
	f := newFixture(t, "one")
	date := time.Unix(0, f.snapshot(f.at("one")).MTime)
	for seq, content := range []string{"two", "six"} {
		f.set.Seq = seq
		f.command(func() {
			f.write("one", content)
			testkit.OK(t, os.Chtimes(f.at("one"), date, date))
		})
	}
	f.undo()
	testkit.Equal(t, f.files(), map[string]string{"one": "two"})
}

func TestMovingStoresNoSecondCopy(t *testing.T) {
	f := newFixture(t, "a", "b")
	w := f.begin(Area{Paths: []string{f.at("a"), f.at("new/a")}})
	f.move("a", "new/a")
	testkit.OK(t, w.End())
	testkit.Equal(t, f.blobs(), nil)

	f.command(func() { f.move("b", "new/b") })
	f.command(func() { f.move("new", "newer") })
	f.command(func() {})
	testkit.Equal(t, len(f.blobs()), 2)
}

func TestOneCallWritesInAFolderAtATime(t *testing.T) {
	f := newFixture(t, "inner/a")
	w := f.begin(Area{Whole: true})
	ctx, giveUp := context.WithCancel(t.Context())
	_, err := f.Begin(
		ctx,
		Set{Chat: "other", Seq: 1},
		[]Area{{Root: f.at("inner"), Whole: true}},
		func(int, int) { giveUp() },
	)
	testkit.Equal(t, err, context.Canceled)
	testkit.OK(t, w.End())
}

func TestACallThatItsProcessDiedInIsRecordedLater(t *testing.T) {
	for _, named := range []bool{false, true} {
		f := newFixture(t, "a")
		w := f.begin(Area{Whole: !named, Doomed: []string{f.at("a")}})
		f.remove("a")
		f.Recover()
		testkit.Equal(t, f.changes(), nil)
		die(w)

		f.restart()
		f.undo()
		testkit.Equal(t, f.files(), map[string]string{"a": "a"})
	}
}

func TestAnUndoThatIsHinderedPutsAllBackAndCanBeTriedAgain(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.command(func() { f.move("a", "x"); f.move("b", "y") })
	pauses := 0
	f.pause = func() {
		pauses++
		// By the third pause, y has been lifted.
		if pauses == 3 {
			f.move("x", "held")
		}
	}
	_, err := f.Undo(t.Context(), f.set, nil)
	testkit.Problem(t, err, "problem.undoHindered")
	testkit.Equal(t, testkit.Names(f.root), []string{"held", "y"})
	f.move("held", "x")
	f.undo()
	testkit.Equal(t, testkit.Names(f.root), []string{"a", "b"})
}

func TestWhatTheUserDoesAfterACrashIsNotTakenAway(t *testing.T) {
	f := newFixture(t, "thesis", "deleted")
	w := f.begin(Area{Whole: true})
	f.remove("deleted")
	died := time.Now().Add(-time.Minute)
	testkit.OK(t, os.Chtimes(die(w), died, died))
	f.write("thesis", "a week's work")
	f.write("mine/new", "the user's")

	f.Recover()
	f.undo()
	testkit.Equal(
		t,
		f.files(),
		map[string]string{
			"thesis":        "thesis",
			"thesis (kept)": "a week's work",
			"mine/new":      "the user's",
			"deleted":       "deleted",
		},
	)
}

func TestAnEditIsUndoneThoughTheUserHasRenamedTheFile(t *testing.T) {
	f := newFixture(t, "a")
	f.command(func() { f.write("a", "edited") })
	f.move("a", "b")
	f.undo()
	testkit.Equal(t, f.files(), map[string]string{"a": "a", "b": "edited"})
}

func TestRecoveryWithoutTheIndexTakesNoFileForNew(t *testing.T) {
	for name, damage := range map[string]func(path string) error{
		"missing": os.Remove,
		"damaged": func(path string) error { return os.Truncate(path, 10) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "thesis", "photos/one")
			intentFile := die(f.begin(Area{Whole: true}))
			testkit.OK(t, damage(f.indexFile(f.root)))

			f.restart()
			testkit.Equal(t, f.changes(), nil)
			f.undo()
			testkit.Equal(t, testkit.Names(f.root), []string{"photos", "thesis"})
			testkit.Equal(t, testkit.Names(filepath.Dir(intentFile)), nil)
		})
	}
}
