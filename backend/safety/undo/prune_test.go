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

func (d *desk) prune(later time.Duration) {
	testkit.OK(d.t, d.Prune(context.Background(), time.Now().Add(later)))
}

func (d *desk) onlyCopies() []string {
	paths, err := d.OnlyCopies()
	testkit.OK(d.t, err)
	return paths
}

func TestTheFilesThatOnlyTheStoreHasAreNamed(t *testing.T) {
	d := newDesk(t, "deleted", "edited", "moved")
	d.command(func() {
		d.write("edited", "anew")
		d.write("made", "new")
		d.remove("deleted")
		d.move("moved", "there")
	})
	testkit.Equal(t, d.onlyCopies(), []string{d.at("deleted"), d.at("edited (earlier)")})
	d.undo()
	testkit.Equal(t, d.onlyCopies(), []string{d.at("edited (earlier)"), d.at("made")})
}

func TestHoweverUndoingLetsGoOfAFileItGoesToTheBin(t *testing.T) {
	for name, letGo := range map[string]func(*desk){
		"its chat is deleted": func(d *desk) { testkit.OK(t, d.Forget(t.Context(), "chat")) },
		"the space is freed":  func(d *desk) { testkit.OK(t, d.Clear(t.Context())) },
		"a month passes":      func(d *desk) { d.prune(keepSetsFor + time.Hour) },
		"the store is full":   func(d *desk) { d.limits.total = 1; d.prune(2 * keepAtLeast) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, "thesis.txt", "album/1.jpg", "album/deep/2.jpg", "album/rescued.jpg", "deck.pptx", "stays")
			d.task(1, func() {
				d.move("album/rescued.jpg", "rescued.jpg")
				d.remove("thesis.txt")
				d.remove("album")
				d.write("deck.pptx", "a first draft")
			})
			for d.set.Seq = 2; d.set.Seq <= 3; d.set.Seq++ {
				w := d.begin(Area{Overwritten: []string{d.at("deck.pptx")}})
				d.write("deck.pptx", "a draft that is known to be a tool's")
				testkit.OK(t, w.End())
			}
			letGo(d)
			d.prune(keepSetsFor)

			testkit.Equal(t, d.filesIn(d.bin), map[string]string{
				"thesis.txt": "thesis.txt", "album/1.jpg": "album/1.jpg", "album/deep/2.jpg": "album/deep/2.jpg",
				"deck (earlier).pptx": "deck.pptx", "deck (earlier 2).pptx": "a first draft",
			})
			testkit.Equal(t, []any{d.Holds("chat"), d.Used(), d.Waiting()}, []any{false, int64(0), 0})
		})
	}
}

func TestWithNoBinFilesStayUnderTheirNamesUntilThereIsOne(t *testing.T) {
	d := newDesk(t, "a/notes.txt", "b/notes.txt")
	d.command(func() {
		d.remove("a/notes.txt")
		d.remove("b/notes.txt")
	})
	d.toBin = func(string, string) error { return errors.New("there is none") }
	testkit.OK(t, d.Clear(t.Context()))
	batch := filepath.Join(d.WaitingFolder(), testkit.Names(d.WaitingFolder())[0])
	testkit.Equal(t, d.filesIn(batch), map[string]string{"notes.txt": "a/notes.txt", "notes (2).txt": "b/notes.txt"})
	testkit.Equal(t, d.Waiting(), 2)

	var origins []string
	d.toBin = func(path, origin string) error {
		origins = append(origins, origin)
		return os.Remove(path)
	}
	d.prune(0)
	testkit.Equal(t, origins, []string{d.at("a/notes.txt"), d.at("b/notes.txt")})
	testkit.Equal(t, testkit.Names(d.WaitingFolder()), nil)
}

func TestARecordThatCannotBeReadEndsAllClearingUp(t *testing.T) {
	d := newDesk(t, "thesis")
	w := d.begin(Area{Doomed: []string{d.at("thesis")}})
	d.remove("thesis")
	testkit.OK(t, w.End())
	records, err := matching(d.folderOf(d.set), ".record")
	testkit.OK(t, err)

	// A folder in its place cannot be read by anyone, like a file that a virus scanner holds.
	held := filepath.Join(t.TempDir(), "held")
	testkit.OK(t, errors.Join(os.Rename(records[0], held), os.Mkdir(records[0], 0o700)))
	for _, err := range []error{d.Prune(t.Context(), time.Now()), d.Clear(t.Context()), d.Forget(t.Context(), "chat")} {
		testkit.Equal(t, err != nil, true)
	}
	testkit.OK(t, errors.Join(os.Remove(records[0]), os.Rename(held, records[0])))
	d.undo()
	testkit.Equal(t, d.files(), map[string]string{"thesis": "thesis"})
}

func TestWhatAKilledCallDeletedOnAnUnpluggedDiskIsKept(t *testing.T) {
	d := newDesk(t, "thesis")
	w := d.begin(Area{Doomed: []string{d.at("thesis")}})
	d.remove("thesis")
	die(w)
	away := filepath.Join(t.TempDir(), "away")
	testkit.OK(t, os.Rename(d.root, away))
	testkit.OK(t, d.Clear(t.Context()))

	testkit.OK(t, os.Rename(away, d.root))
	d.undo()
	testkit.Equal(t, d.files(), map[string]string{"thesis": "thesis"})
}

func TestOldAndSurplusFilesAreClearedAway(t *testing.T) {
	d := newDesk(t, "first", "second")
	d.task(2, func() { d.remove("first") })
	earlier := time.Now().Add(-time.Minute)
	testkit.OK(t, os.Chtimes(d.folderOf(d.set), earlier, earlier))
	d.task(10, func() { d.remove("second") })
	d.set.Seq = 2
	d.prune(0)
	testkit.Equal(t, d.Used(), 11)

	d.limits.total = 7
	d.prune(2 * pruneEvery)
	testkit.Equal(t, d.Used(), 11)
	d.prune(2 * keepAtLeast)
	testkit.Equal(t, d.Used(), 5)
	testkit.Equal(t, d.changes(), []string{"deleted first"})

	const year = 365 * 24 * time.Hour
	for _, wrong := range []time.Duration{5 * year, 5*year + keepAtLeast, 3 * keepAtLeast, keepSetsFor + time.Hour} {
		d.prune(wrong)
		testkit.Equal(t, d.changes(), []string{"deleted first"})
	}
	d.prune(keepSetsFor + 2*leap)
	testkit.Equal(t, d.Used(), 0)
	testkit.Equal(t, d.changes(), nil)
}

func TestWhatIsForeseenOfRoomCountsWhatIsHeldAndComesTrue(t *testing.T) {
	names := []string{"small", "far too large", "fits", "x"}
	d := newDesk(t, names...)
	d.limits.total, d.limits.headroom = 7, 0
	var foreseen []bool
	for seq, name := range names {
		foreseen = append(foreseen, d.HasRoomFor(t.Context(), []string{d.at(name)}))
		d.task(seq, func() { d.remove(name) })
	}
	testkit.Equal(t, foreseen, []bool{true, false, false, true})

	d.prune(2 * keepAtLeast)
	for seq := range names {
		d.set.Seq = seq
		testkit.Equal(t, d.changes() != nil, foreseen[seq])
	}
	testkit.Equal(t, testkit.Names(d.bin), []string{"far too large", "fits"})
}
