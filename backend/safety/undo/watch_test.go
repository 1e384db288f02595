package undo

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func (f *fixture) doubtful() (names []string) {
	changes, err := f.Changes(f.set)
	testkit.OK(f.t, err)
	for _, change := range changes {
		if change.Doubtful {
			names = append(names, filepath.Base(change.Path))
		}
	}
	return names
}

func TestAKnownReachIsKeptWhateverItsSizeAndNothingElseIsTheCalls(t *testing.T) {
	f := newFixture(t, "film.mp4", "diary.txt")
	f.limits.folderBytes = 0
	w := f.begin(Area{Paths: []string{f.at("new")}, Overwritten: []string{f.at("film.mp4")}})
	testkit.Equal(t, len(f.blobs()), 1)
	testkit.OK(t, os.Mkdir(f.at("new"), 0o700))
	f.write("film.mp4", "x")
	f.write("diary.txt", "the user's")
	f.write("letter.txt", "the user's")
	testkit.OK(t, w.End())

	testkit.Equal(t, f.changes(), []string{"edited film.mp4", "created new"})
	f.undo()
	testkit.Equal(
		t,
		f.files(),
		map[string]string{"film.mp4": "film.mp4", "diary.txt": "the user's", "letter.txt": "the user's"},
	)
}

func TestWhatALongCallDoesNotNameIsNeverTakenAway(t *testing.T) {
	f := newFixture(t, "diary.txt", "Q1 report.docx", "old", "totals.csv")
	f.limits.shortCall = -1
	w := f.begin(
		Area{
			Whole:   true,
			Clues:   "convert --to pdf *.docx; unzip -d out; sum > 'totals.csv'; mv old older",
			Targets: "totals.csv",
		},
	)
	for _, name := range []string{"Q1 report.pdf", "out/deep/any", "totals.csv", "node_modules/x/index.js", "diary.txt", "letter.txt"} {
		f.write(name, "new")
	}
	f.move("old", "older")
	testkit.OK(t, w.End())
	testkit.Equal(t, f.doubtful(), []string{"diary.txt", "letter.txt"})

	testkit.Equal(t, f.undo(), []chat.Exception{
		{Path: f.at("letter.txt"), Why: chat.HindranceYours},
		{Path: f.at("diary.txt"), Why: chat.HindranceBeside, Other: f.at("diary (kept).txt")},
	})
	testkit.Equal(t, f.files(), map[string]string{
		"diary.txt":        "diary.txt",
		"diary (kept).txt": "new",
		"letter.txt":       "new",
		"Q1 report.docx":   "Q1 report.docx",
		"old":              "old",
		"totals.csv":       "totals.csv",
	})
	f.undo("letter.txt")
	testkit.Equal(t, f.snapshot(f.at("letter.txt")), nil)
}

func TestWhatALongCallOnlyReadsMayBeTheUsersAndSoMayAMoveOrADeletion(t *testing.T) {
	f := newFixture(t, "ledger.csv", "draft", "junk", "a.tmp", "Letters/one")
	f.limits.shortCall = -1
	w := f.begin(Area{Whole: true, Clues: "wc -l ledger.csv > total.txt; rm *.tmp", Targets: "total.txt"})
	f.write("total.txt", "the call's")
	f.remove("a.tmp")
	f.write("ledger.csv", "the user's")
	f.move("draft", "final")
	f.remove("junk")
	testkit.OK(t, w.End())
	testkit.Equal(t, f.doubtful(), []string{"final", "junk", "ledger.csv"})

	f.undo()
	testkit.Equal(t, f.files(), map[string]string{
		"ledger.csv":        "ledger.csv",
		"ledger (kept).csv": "the user's",
		"draft":             "draft",
		"junk":              "junk",
		"a.tmp":             "a.tmp",
		"Letters/one":       "Letters/one",
	})
}

func TestNumberedFilesAndBurstsAreTheCalls(t *testing.T) {
	f := newFixture(t)
	f.limits.shortCall = -1
	w := f.begin(Area{Whole: true, Clues: `echo > "letter $i.txt"; echo > "$name.html"`})
	f.write("letter 1.txt", "the call's")
	for _, name := range "abcdefghijk" {
		f.write("Dear "+string(name)+".html", "the call's")
	}
	f.write("shopping 2.txt", "the user's")
	testkit.OK(t, w.End())
	f.undo()
	testkit.Equal(t, f.files(), map[string]string{"shopping 2.txt": "the user's"})
}

func TestAnEditThatWasTakenForTheCallsIsStillNeverDestroyed(t *testing.T) {
	f := newFixture(t, "ledger.csv")
	f.command(func() { f.write("ledger.csv", "the user's, in that very instant") })
	f.undo()
	testkit.Equal(t, f.onlyCopies(), []string{f.at("ledger (earlier).csv")})
}

func TestAFileThatMayBeTheUsersComesBackThoughALaterStepDeletedIt(t *testing.T) {
	f := newFixture(t)
	f.limits.shortCall = -1
	f.command(func() { f.write("letter.txt", "the user's") })
	f.command(func() { f.remove("letter.txt") })
	f.undo()
	testkit.Equal(t, f.files(), map[string]string{"letter.txt": "the user's"})
}

func TestWhatIsSavedWhileAQuestionWaitsIsLeftAloneAndOthersGetTheFolder(t *testing.T) {
	f := newFixture(t, "essay", "junk", "other")
	f.task(1, func() { f.write("other", "an earlier chat's") })
	earlier := f.set
	f.set = Set{Chat: "second", Seq: 1}

	w := f.begin(Area{Whole: true})
	f.write("first", "the call's")
	f.limits.lockTimeout = time.Millisecond
	_, err := f.Undo(t.Context(), earlier, nil)
	testkit.Problem(t, err, "problem.folderBusy")
	testkit.OK(t, w.Wait(t.Context(), func() {
		f.write("essay", "the user's")
		f.write("letter", "the user's")
		f.remove("junk")
		_, err := f.Undo(t.Context(), earlier, nil)
		testkit.OK(t, err)
		f.prune(0)
	}))
	f.write("second", "the call's")
	testkit.OK(t, w.End())

	testkit.Equal(t, f.doubtful(), []string{"essay", "junk", "letter", "other"})
	f.undo()
	testkit.Equal(t, f.files(), map[string]string{"essay": "the user's", "letter": "the user's", "other": "other"})
	f.undo("junk")
	testkit.Equal(t, testkit.Read(t, f.at("junk")), "junk")
}

func TestWhatIsSavedBeforeAToolGoesOnIsWhatComesBack(t *testing.T) {
	f := newFixture(t, "report")
	replace := func(content string) {
		f.remove("report")
		f.write("report", content)
	}
	w := f.begin(Area{Doomed: []string{f.at("report")}})
	testkit.OK(t, w.Wait(t.Context(), func() { replace("saved on closing") }))
	replace("the tool's")
	testkit.OK(t, w.End())
	f.undo()
	testkit.Equal(t, f.files(), map[string]string{"report": "saved on closing"})
}

func TestAWriteThroughAHardLinkIsUndoneUnderAllItsNames(t *testing.T) {
	for _, whole := range []bool{false, true} {
		f := newFixture(t, "a")
		outside := filepath.Join(t.TempDir(), "outside")
		testkit.OK(t, os.Link(f.at("a"), outside))
		w := f.begin(Area{Whole: whole, Overwritten: []string{f.at("a")}})
		f.write("a", "new")
		testkit.OK(t, w.End())
		f.undo()
		testkit.Equal(t, []string{testkit.Read(t, f.at("a")), testkit.Read(t, outside)}, []string{"a", "a"})
		f.redo()
		testkit.Equal(t, testkit.Read(t, outside), "new")
	}
}
