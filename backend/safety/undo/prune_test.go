package undo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gander/backend/testkit"
)

func (f *fixture) prune(later time.Duration) {
	testkit.OK(f.t, f.Prune(context.Background(), time.Now().Add(later)))
}

func (f *fixture) onlyCopies() []string {
	paths, err := f.OnlyCopies()
	testkit.OK(f.t, err)
	return paths
}

func TestTheFilesThatOnlyTheStoreHasAreNamed(t *testing.T) {
	f := newFixture(t, "deleted", "edited", "moved")
	f.command(func() {
		f.write("edited", "anew")
		f.write("made", "new")
		f.remove("deleted")
		f.move("moved", "there")
	})
	testkit.Equal(t, f.onlyCopies(), []string{f.at("deleted"), f.at("edited (earlier)")})
	f.undo()
	testkit.Equal(t, f.onlyCopies(), []string{f.at("edited (earlier)"), f.at("made")})
}

func TestHoweverUndoingLetsGoOfAFileItGoesToTheBin(t *testing.T) {
	for name, letGo := range map[string]func(*fixture){
		"its chat is deleted": func(f *fixture) { testkit.OK(t, f.Forget(t.Context(), "chat")) },
		"the space is freed":  func(f *fixture) { testkit.OK(t, f.Clear(t.Context())) },
		"a month passes":      func(f *fixture) { f.prune(keepSetsFor + time.Hour) },
		"the store is full":   func(f *fixture) { f.limits.totalBytes = 1; f.prune(2 * keepAtLeast) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(
				t,
				"thesis.txt",
				"album/1.jpg",
				"album/deep/2.jpg",
				"album/rescued.jpg",
				"deck.pptx",
				"stays",
			)
			f.task(1, func() {
				f.move("album/rescued.jpg", "rescued.jpg")
				f.remove("thesis.txt")
				f.remove("album")
				f.write("deck.pptx", "a first draft")
			})
			for f.set.Seq = 2; f.set.Seq <= 3; f.set.Seq++ {
				w := f.begin(Area{Overwritten: []string{f.at("deck.pptx")}})
				f.write("deck.pptx", "a draft that is known to be a tool's")
				testkit.OK(t, w.End())
			}
			letGo(f)
			f.prune(keepSetsFor)

			testkit.Equal(t, f.filesIn(f.bin), map[string]string{
				"thesis.txt": "thesis.txt", "album/1.jpg": "album/1.jpg", "album/deep/2.jpg": "album/deep/2.jpg",
				"deck (earlier).pptx": "deck.pptx", "deck (earlier 2).pptx": "a first draft",
			})
			testkit.Equal(t, []any{f.Holds("chat"), f.Used(), f.Waiting()}, []any{false, int64(0), 0})
		})
	}
}

func TestWithNoBinFilesStayUnderTheirNamesUntilThereIsOne(t *testing.T) {
	f := newFixture(t, "a/notes.txt", "b/notes.txt")
	f.command(func() {
		f.remove("a/notes.txt")
		f.remove("b/notes.txt")
	})
	f.toTrash = func(string, string) error { return errors.New("there is none") }
	testkit.OK(t, f.Clear(t.Context()))
	batch := filepath.Join(f.WaitingFolder(), testkit.Names(f.WaitingFolder())[0])
	testkit.Equal(t, f.filesIn(batch), map[string]string{"notes.txt": "a/notes.txt", "notes (2).txt": "b/notes.txt"})
	testkit.Equal(t, f.Waiting(), 2)

	var origins []string
	f.toTrash = func(path, origin string) error {
		origins = append(origins, origin)
		return os.Remove(path)
	}
	f.prune(0)
	testkit.Equal(t, origins, []string{f.at("a/notes.txt"), f.at("b/notes.txt")})
	testkit.Equal(t, testkit.Names(f.WaitingFolder()), nil)
}

func TestARecordThatCannotBeReadEndsAllClearingUp(t *testing.T) {
	f := newFixture(t, "thesis")
	w := f.begin(Area{Doomed: []string{f.at("thesis")}})
	f.remove("thesis")
	testkit.OK(t, w.End())
	records, err := listFiles(f.setFolder(f.set), ".record")
	testkit.OK(t, err)

	// A folder in its place cannot be read by anyone, like a file that a virus scanner holds.
	held := filepath.Join(t.TempDir(), "held")
	testkit.OK(t, errors.Join(os.Rename(records[0], held), os.Mkdir(records[0], 0o700)))
	for _, err := range []error{f.Prune(t.Context(), time.Now()), f.Clear(t.Context()), f.Forget(t.Context(), "chat")} {
		testkit.Equal(t, err != nil, true)
	}
	testkit.OK(t, errors.Join(os.Remove(records[0]), os.Rename(held, records[0])))
	f.undo()
	testkit.Equal(t, f.files(), map[string]string{"thesis": "thesis"})
}

func TestWhatAKilledCallDeletedOnAnUnpluggedDiskIsKept(t *testing.T) {
	f := newFixture(t, "thesis")
	w := f.begin(Area{Doomed: []string{f.at("thesis")}})
	f.remove("thesis")
	die(w)
	away := filepath.Join(t.TempDir(), "away")
	testkit.OK(t, os.Rename(f.root, away))
	testkit.OK(t, f.Clear(t.Context()))

	testkit.OK(t, os.Rename(away, f.root))
	f.undo()
	testkit.Equal(t, f.files(), map[string]string{"thesis": "thesis"})
}

func TestOldAndSurplusFilesAreClearedAway(t *testing.T) {
	f := newFixture(t, "first", "second")
	f.task(2, func() { f.remove("first") })
	earlier := time.Now().Add(-time.Minute)
	testkit.OK(t, os.Chtimes(f.setFolder(f.set), earlier, earlier))
	f.task(10, func() { f.remove("second") })
	f.set.Seq = 2
	f.prune(0)
	testkit.Equal(t, f.Used(), 11)

	f.limits.totalBytes = 7
	f.prune(2 * pruneEvery)
	testkit.Equal(t, f.Used(), 11)
	f.prune(2 * keepAtLeast)
	testkit.Equal(t, f.Used(), 5)
	testkit.Equal(t, f.changes(), []string{"deleted first"})

	const year = 365 * 24 * time.Hour
	for _, wrong := range []time.Duration{5 * year, 5*year + keepAtLeast, 3 * keepAtLeast, keepSetsFor + time.Hour} {
		f.prune(wrong)
		testkit.Equal(t, f.changes(), []string{"deleted first"})
	}
	f.prune(keepSetsFor + 2*clockJump)
	testkit.Equal(t, f.Used(), 0)
	testkit.Equal(t, f.changes(), nil)
}

func TestWhatIsForeseenOfRoomCountsWhatIsHeldAndComesTrue(t *testing.T) {
	names := []string{"small", "far too large", "fits", "x"}
	f := newFixture(t, names...)
	f.limits.totalBytes, f.limits.headroom = 7, 0
	var foreseen []bool
	for seq, name := range names {
		foreseen = append(foreseen, f.HasRoomFor(t.Context(), []string{f.at(name)}))
		f.task(seq, func() { f.remove(name) })
	}
	testkit.Equal(t, foreseen, []bool{true, false, false, true})

	f.prune(2 * keepAtLeast)
	for seq := range names {
		f.set.Seq = seq
		testkit.Equal(t, f.changes() != nil, foreseen[seq])
	}
	testkit.Equal(t, testkit.Names(f.bin), []string{"far too large", "fits"})
}

func TestNoRoomIsPromisedForFilesThatWereNotAllCounted(t *testing.T) {
	f := newFixture(t, "old/a", "old/b", "old/large")
	f.limits.headroom = 0
	testkit.Equal(t, f.HasRoomFor(t.Context(), []string{f.at("old")}), true)

	// The scan ends after two files, which alone would fit.
	f.limits.files = 2
	f.limits.totalBytes = 12
	testkit.Equal(t, f.HasRoomFor(t.Context(), []string{f.at("old")}), false)
}
