package undo

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func (d *desk) doubtful() (names []string) {
	changes, err := d.Changes(d.set)
	testkit.OK(d.t, err)
	for _, change := range changes {
		if change.Doubtful {
			names = append(names, filepath.Base(change.Path))
		}
	}
	return names
}

func TestAKnownReachIsKeptWhateverItsSizeAndNothingElseIsTheCalls(t *testing.T) {
	d := newDesk(t, "film.mp4", "diary.txt")
	d.limits.budget = 0
	w := d.begin(Area{Paths: []string{d.at("new")}, Overwritten: []string{d.at("film.mp4")}})
	testkit.Equal(t, len(d.blobs()), 1)
	testkit.OK(t, os.Mkdir(d.at("new"), 0o700))
	d.write("film.mp4", "x")
	d.write("diary.txt", "the user's")
	d.write("letter.txt", "the user's")
	testkit.OK(t, w.End())

	testkit.Equal(t, d.changes(), []string{"edited film.mp4", "created new"})
	d.undo()
	testkit.Equal(
		t,
		d.files(),
		map[string]string{"film.mp4": "film.mp4", "diary.txt": "the user's", "letter.txt": "the user's"},
	)
}

func TestWhatALongCallDoesNotNameIsNeverTakenAway(t *testing.T) {
	d := newDesk(t, "diary.txt", "Q1 report.docx", "old", "totals.csv")
	d.limits.instant = -1
	w := d.begin(
		Area{
			Whole:   true,
			Clues:   "convert --to pdf *.docx; unzip -d out; sum > 'totals.csv'; mv old older",
			Targets: "totals.csv",
		},
	)
	for _, name := range []string{"Q1 report.pdf", "out/deep/any", "totals.csv", "node_modules/x/index.js", "diary.txt", "letter.txt"} {
		d.write(name, "new")
	}
	d.move("old", "older")
	testkit.OK(t, w.End())
	testkit.Equal(t, d.doubtful(), []string{"diary.txt", "letter.txt"})

	testkit.Equal(t, d.undo(), []chat.Exception{
		{Path: d.at("letter.txt"), Why: chat.HindranceYours},
		{Path: d.at("diary.txt"), Why: chat.HindranceBeside, Other: d.at("diary (kept).txt")},
	})
	testkit.Equal(t, d.files(), map[string]string{
		"diary.txt":        "diary.txt",
		"diary (kept).txt": "new",
		"letter.txt":       "new",
		"Q1 report.docx":   "Q1 report.docx",
		"old":              "old",
		"totals.csv":       "totals.csv",
	})
	d.undo("letter.txt")
	testkit.Equal(t, d.look(d.at("letter.txt")), nil)
}

func TestWhatALongCallOnlyReadsMayBeTheUsersAndSoMayAMoveOrADeletion(t *testing.T) {
	d := newDesk(t, "ledger.csv", "draft", "junk", "a.tmp", "Letters/one")
	d.limits.instant = -1
	w := d.begin(Area{Whole: true, Clues: "wc -l ledger.csv > total.txt; rm *.tmp", Targets: "total.txt"})
	d.write("total.txt", "the call's")
	d.remove("a.tmp")
	d.write("ledger.csv", "the user's")
	d.move("draft", "final")
	d.remove("junk")
	testkit.OK(t, w.End())
	testkit.Equal(t, d.doubtful(), []string{"final", "junk", "ledger.csv"})

	d.undo()
	testkit.Equal(t, d.files(), map[string]string{
		"ledger.csv":        "ledger.csv",
		"ledger (kept).csv": "the user's",
		"draft":             "draft",
		"junk":              "junk",
		"a.tmp":             "a.tmp",
		"Letters/one":       "Letters/one",
	})
}

func TestNumberedFilesAndBurstsAreTheCalls(t *testing.T) {
	d := newDesk(t)
	d.limits.instant = -1
	w := d.begin(Area{Whole: true, Clues: `echo > "letter $i.txt"; echo > "$name.html"`})
	d.write("letter 1.txt", "the call's")
	for _, name := range "abcdefghijk" {
		d.write("Dear "+string(name)+".html", "the call's")
	}
	d.write("shopping 2.txt", "the user's")
	testkit.OK(t, w.End())
	d.undo()
	testkit.Equal(t, d.files(), map[string]string{"shopping 2.txt": "the user's"})
}

func TestAnEditThatWasTakenForTheCallsIsStillNeverDestroyed(t *testing.T) {
	d := newDesk(t, "ledger.csv")
	d.command(func() { d.write("ledger.csv", "the user's, in that very instant") })
	d.undo()
	testkit.Equal(t, d.onlyCopies(), []string{d.at("ledger (earlier).csv")})
}

func TestAFileThatMayBeTheUsersComesBackThoughALaterStepDeletedIt(t *testing.T) {
	d := newDesk(t)
	d.limits.instant = -1
	d.command(func() { d.write("letter.txt", "the user's") })
	d.command(func() { d.remove("letter.txt") })
	d.undo()
	testkit.Equal(t, d.files(), map[string]string{"letter.txt": "the user's"})
}

func TestWhatIsSavedWhileAQuestionWaitsIsLeftAloneAndOthersGetTheFolder(t *testing.T) {
	d := newDesk(t, "essay", "junk", "other")
	d.task(1, func() { d.write("other", "an earlier chat's") })
	earlier := d.set
	d.set = Set{Chat: "second", Seq: 1}

	w := d.begin(Area{Whole: true})
	d.write("first", "the call's")
	d.limits.patience = time.Millisecond
	_, err := d.Undo(t.Context(), earlier, nil)
	testkit.Problem(t, err, "problem.folderBusy")
	testkit.OK(t, w.Wait(t.Context(), func() {
		d.write("essay", "the user's")
		d.write("letter", "the user's")
		d.remove("junk")
		_, err := d.Undo(t.Context(), earlier, nil)
		testkit.OK(t, err)
		d.prune(0)
	}))
	d.write("second", "the call's")
	testkit.OK(t, w.End())

	testkit.Equal(t, d.doubtful(), []string{"essay", "junk", "letter", "other"})
	d.undo()
	testkit.Equal(t, d.files(), map[string]string{"essay": "the user's", "letter": "the user's", "other": "other"})
	d.undo("junk")
	testkit.Equal(t, testkit.Read(t, d.at("junk")), "junk")
}

func TestWhatIsSavedBeforeAToolGoesOnIsWhatComesBack(t *testing.T) {
	d := newDesk(t, "report")
	replace := func(content string) {
		d.remove("report")
		d.write("report", content)
	}
	w := d.begin(Area{Doomed: []string{d.at("report")}})
	testkit.OK(t, w.Wait(t.Context(), func() { replace("saved on closing") }))
	replace("the tool's")
	testkit.OK(t, w.End())
	d.undo()
	testkit.Equal(t, d.files(), map[string]string{"report": "saved on closing"})
}

func TestAWriteThroughAHardLinkIsUndoneUnderAllItsNames(t *testing.T) {
	for _, whole := range []bool{false, true} {
		d := newDesk(t, "a")
		outside := filepath.Join(t.TempDir(), "outside")
		testkit.OK(t, os.Link(d.at("a"), outside))
		w := d.begin(Area{Whole: whole, Overwritten: []string{d.at("a")}})
		d.write("a", "new")
		testkit.OK(t, w.End())
		d.undo()
		testkit.Equal(t, []string{testkit.Read(t, d.at("a")), testkit.Read(t, outside)}, []string{"a", "a"})
		d.redo()
		testkit.Equal(t, testkit.Read(t, outside), "new")
	}
}
