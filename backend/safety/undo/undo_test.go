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

// A desk is a store and a folder, with one set.
type desk struct {
	*Store
	t    testing.TB
	root string
	set  Set
	bin  string // which holds what it has taken under its own name
}

func newDesk(t testing.TB, files ...string) *desk {
	d := &desk{
		Store: New(t.TempDir(), func(string) bool { return false }),
		t:     t,
		root:  disk.Real(t.TempDir()),
		bin:   t.TempDir(),
	}
	d.set = Set{Chat: "chat", Seq: 1}
	d.limits.instant = time.Hour // or a slow machine would decide what is doubtful
	d.toBin = func(path, origin string) error { return os.Rename(path, filepath.Join(d.bin, filepath.Base(origin))) }
	for _, name := range files {
		d.write(name, name)
	}
	return d
}

func (d *desk) at(name string) string { return filepath.Join(d.root, name) }

func (d *desk) write(name, content string) { testkit.Write(d.t, d.root, name, content) }

func (d *desk) move(from, to string) {
	testkit.OK(d.t, os.MkdirAll(filepath.Dir(d.at(to)), 0o700))
	testkit.OK(d.t, os.Rename(d.at(from), d.at(to)))
}

func (d *desk) remove(name string) { testkit.OK(d.t, os.RemoveAll(d.at(name))) }

func (d *desk) begin(area Area) *Watch {
	area.Root = d.root
	w, err := d.Begin(context.Background(), d.set, []Area{area}, func(int, int) {})
	testkit.OK(d.t, err)
	return w
}

// die leaves a watch as the death of its process would, and returns its intent's file.
func die(w *Watch) string {
	w.stretch.close()
	w.letGo()
	return w.stretch.file
}

// restart stands for a new process.
func (d *desk) restart() {
	old := d.Store
	d.Store = New(filepath.Dir(old.root), old.skipped)
	d.limits = old.limits
	d.toBin = old.toBin
	d.Recover()
}

// task makes a set of its own.
func (d *desk) task(seq int, do func()) {
	d.set.Seq = seq
	d.command(do)
}

func (d *desk) redo() []chat.Exception {
	outcome, err := d.Redo(context.Background(), d.set, nil)
	testkit.OK(d.t, err)
	return outcome.Exceptions
}

// command does something that tells nothing beforehand.
func (d *desk) command(do func()) Coverage {
	w := d.begin(Area{Whole: true})
	do()
	testkit.OK(d.t, w.End())
	return w.Coverage
}

func (d *desk) changes() (lines []string) {
	changes, err := d.Changes(d.set)
	testkit.OK(d.t, err)
	for _, c := range changes {
		line := strings.Join(strings.Fields(fmt.Sprint(c.Kind, " ", c.From, " ", c.Path)), " ")
		lines = append(lines, filepath.ToSlash(strings.ReplaceAll(line, d.root+string(filepath.Separator), "")))
	}
	return lines
}

func (d *desk) undo(names ...string) []chat.Exception {
	changes, _ := d.Changes(d.set)
	var ids []string
	for _, name := range names {
		ids = append(
			ids,
			changes[slices.IndexFunc(changes, func(c FileChange) bool { return c.Path == d.at(name) })].ID,
		)
	}
	outcome, err := d.Undo(context.Background(), d.set, ids)
	testkit.OK(d.t, err)
	return outcome.Exceptions
}

func (d *desk) files() map[string]string { return d.filesIn(d.root) }

func (d *desk) filesIn(folder string) map[string]string {
	files := map[string]string{}
	testkit.OK(d.t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = testkit.Read(d.t, folder, name)
		}
		return err
	}))
	return files
}

func TestATasksCallsAddUpToItsNetChanges(t *testing.T) {
	d := newDesk(t, "edited", "moved", "old/a", "album/1", "album/deep/2", "back")
	before := testkit.Tree(t, d.root)
	d.command(func() {
		d.write("edited", "new")
		d.write("passing", "")
		d.move("moved", "tidy/moved")
		d.move("album", "photos")
		d.move("back", "forth")
	})
	d.command(func() {
		d.remove("passing")
		d.remove("old")
		d.write("tidy/new", "")
		d.move("forth", "back")
	})
	testkit.Equal(
		t,
		d.changes(),
		[]string{"moved album photos", "edited edited", "moved moved tidy/moved", "deleted old/a", "created tidy/new"},
	)
	changes, _ := d.Changes(d.set)
	testkit.Equal(t, changes[0].Files, 2)
	was, is, err := d.Contents(d.set, changes[1].ID, 100)
	testkit.OK(t, err)
	testkit.Equal(t, []string{string(was), string(is)}, []string{"edited", "new"})

	after := testkit.Tree(t, d.root)
	testkit.Equal(t, d.undo(), nil)
	testkit.Equal(t, testkit.Tree(t, d.root), before)
	_, err = d.Redo(t.Context(), d.set, nil)
	testkit.OK(t, err)
	testkit.Equal(t, testkit.Tree(t, d.root), after)
}

func TestSomeAreUndoneWithWhatBelongsToThem(t *testing.T) {
	d := newDesk(t, "a", "b", "c", "d")
	d.command(func() {
		d.move("a", "x")
		d.move("b", "a")
		d.move("x", "b")
		d.move("c", "new/c")
		d.move("d", "new/d")
	})
	d.undo("a", "new/c")
	testkit.Equal(t, d.files(), map[string]string{"a": "a", "b": "b", "c": "c", "new/d": "d"})
	d.undo("new/d")
	testkit.Equal(t, testkit.Names(d.root), []string{"a", "b", "c", "d"})
}

func TestWhatTheUserDidSinceIsKept(t *testing.T) {
	d := newDesk(t, "letter.txt", "moved", "deleted", "vanishes", "between")
	d.command(func() {
		d.write("letter.txt", "the agent's")
		d.write("made/new", "the agent's")
		d.write("between", "the agent's")
		d.move("moved", "there")
		d.move("vanishes", "gone")
		d.remove("deleted")
	})
	d.write("between", "the user's, in between")
	d.command(func() { d.write("between", "the agent's again") })
	for _, name := range []string{"letter.txt", "made/new", "there", "deleted", "unrelated"} {
		d.write(name, "the user's")
	}
	d.remove("gone")

	var why []chat.Hindrance
	for _, exception := range d.undo() {
		why = append(why, exception.Why)
	}
	testkit.Equal(
		t,
		why,
		[]chat.Hindrance{chat.HindranceChanged, chat.HindranceGone, chat.HindranceBeside, chat.HindranceBeside},
	)
	testkit.Equal(t, d.files(), map[string]string{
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
	d := newDesk(t, "a.jpg", "b.jpg", "notes.txt")
	if d.can(disk.Clone, d.look(d.at("a.jpg"))) {
		testkit.NotApplicable(t, "this disk has clones, which need no budget")
	}
	d.limits.budget = int64(len("notes.txt"))
	foreseen, err := d.Survey(t.Context(), d.root)
	testkit.OK(t, err)
	testkit.Equal(t, foreseen, Coverage{Exposed: Files{2, "a.jpg"}})
	testkit.Equal(t, d.Used(), 0)

	testkit.Equal(t, d.command(func() {
		d.write("notes.txt", "in place")
		d.write("a.jpg", "in place")
		d.remove("b.jpg")
	}), foreseen)
	changes, _ := d.Changes(d.set)
	testkit.Equal(t, []bool{changes[0].Lost, changes[1].Lost}, []bool{true, false})
	testkit.Equal(t, d.undo(), []chat.Exception{{Path: d.at("a.jpg"), Why: chat.HindranceLost}})
	testkit.Equal(t, d.files(), map[string]string{"a.jpg": "in place", "b.jpg": "b.jpg", "notes.txt": "notes.txt"})

	d.limits.files = 2
	testkit.Equal(t, d.command(func() {}), Coverage{TooMany: true})
}

func TestAPlaceholderIsNeverOpenedOrLinkedButItsMoveIsUndone(t *testing.T) {
	d := newDesk(t, "cloud")
	id := d.look(d.at("cloud")).ID
	d.lstat = func(path string) (disk.Stat, error) {
		stat, err := disk.Lstat(path)
		stat.InCloud = stat.ID == id
		return stat, err
	}
	testkit.Equal(t, d.command(func() { d.move("cloud", "sky") }), Coverage{Bare: Files{1, "cloud"}})
	testkit.Equal(t, d.blobs(), nil)
	d.undo()
	testkit.Equal(t, testkit.Names(d.root), []string{"cloud"})

	_, err := d.Begin(t.Context(), d.set, []Area{{Root: d.root, Doomed: []string{d.at("cloud")}}}, func(int, int) {})
	testkit.Contains(t, fmt.Sprint(err), "only in the cloud")
}

func TestAWriteThatPutsTheOldDateBackIsSeen(t *testing.T) {
	d := newDesk(t, "one")
	date := time.Unix(0, d.look(d.at("one")).MTime)
	for seq, content := range []string{"two", "six"} {
		d.set.Seq = seq
		d.command(func() {
			d.write("one", content)
			testkit.OK(t, os.Chtimes(d.at("one"), date, date))
		})
	}
	d.undo()
	testkit.Equal(t, d.files(), map[string]string{"one": "two"})
}

func TestMovingStoresNoSecondCopy(t *testing.T) {
	d := newDesk(t, "a", "b")
	w := d.begin(Area{Paths: []string{d.at("a"), d.at("new/a")}})
	d.move("a", "new/a")
	testkit.OK(t, w.End())
	testkit.Equal(t, d.blobs(), nil)

	d.command(func() { d.move("b", "new/b") })
	d.command(func() { d.move("new", "newer") })
	d.command(func() {})
	testkit.Equal(t, len(d.blobs()), 2)
}

func TestOneCallWritesInAFolderAtATime(t *testing.T) {
	d := newDesk(t, "inner/a")
	w := d.begin(Area{Whole: true})
	ctx, giveUp := context.WithCancel(t.Context())
	_, err := d.Begin(
		ctx,
		Set{Chat: "other", Seq: 1},
		[]Area{{Root: d.at("inner"), Whole: true}},
		func(int, int) { giveUp() },
	)
	testkit.Equal(t, err, context.Canceled)
	testkit.OK(t, w.End())
}

func TestACallThatItsProcessDiedInIsRecordedLater(t *testing.T) {
	for _, named := range []bool{false, true} {
		d := newDesk(t, "a")
		w := d.begin(Area{Whole: !named, Doomed: []string{d.at("a")}})
		d.remove("a")
		d.Recover()
		testkit.Equal(t, d.changes(), nil)
		die(w)

		d.restart()
		d.undo()
		testkit.Equal(t, d.files(), map[string]string{"a": "a"})
	}
}

func TestAnUndoThatIsHinderedPutsAllBackAndCanBeTriedAgain(t *testing.T) {
	d := newDesk(t, "a", "b")
	d.command(func() { d.move("a", "x"); d.move("b", "y") })
	pauses := 0
	d.pause = func() {
		pauses++
		if pauses == 3 { // y has been lifted
			d.move("x", "held")
		}
	}
	_, err := d.Undo(t.Context(), d.set, nil)
	testkit.Problem(t, err, "problem.undoHindered")
	testkit.Equal(t, testkit.Names(d.root), []string{"held", "y"})
	d.move("held", "x")
	d.undo()
	testkit.Equal(t, testkit.Names(d.root), []string{"a", "b"})
}

func TestWhatTheUserDoesAfterACrashIsNotTakenAway(t *testing.T) {
	d := newDesk(t, "thesis", "deleted")
	w := d.begin(Area{Whole: true})
	d.remove("deleted")
	died := time.Now().Add(-time.Minute)
	testkit.OK(t, os.Chtimes(die(w), died, died))
	d.write("thesis", "a week's work")
	d.write("mine/new", "the user's")

	d.Recover()
	d.undo()
	testkit.Equal(
		t,
		d.files(),
		map[string]string{
			"thesis":        "thesis",
			"thesis (kept)": "a week's work",
			"mine/new":      "the user's",
			"deleted":       "deleted",
		},
	)
}

func TestAnEditIsUndoneThoughTheUserHasRenamedTheFile(t *testing.T) {
	d := newDesk(t, "a")
	d.command(func() { d.write("a", "edited") })
	d.move("a", "b")
	d.undo()
	testkit.Equal(t, d.files(), map[string]string{"a": "a", "b": "edited"})
}
