package host

import (
	"os"
	"path/filepath"
	"testing"

	"gander/backend/chat"
	"gander/backend/safety/undo"
	"gander/backend/testkit"
)

func writeText(name, text string) testkit.Call {
	return testkit.Tool("write_file", "path", name, "content", text)
}

func TestUndoingAnEarlierCardTakesTheLaterOneAlong(t *testing.T) {
	c := newClient(t, testkit.Use(read("note.txt"), writeText("note.txt", "v1")), done)
	testkit.Write(t, c.folder, "note.txt", "v0")
	id := c.finished(chat.ModeAuto)
	second := c.again(id, "More", writeText("note.txt", "v2"), write("other"))

	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
	testkit.Equal(t, testkit.Names(c.folder), []string{"note.txt", "other"})
	testkit.Equal(t, testkit.Read(t, c.folder, "note.txt"), "v0")
	entries := c.view(id).Entries
	along := entries[len(entries)-2].Undo
	asked := entries[len(entries)-1].Undo
	testkit.Equal(t, []int{along.Set, along.Count, asked.Set, asked.Count, asked.Along}, []int{second, 1, 1, 1, 1})

	testkit.OK(t, c.Changes.Undo(t.Context(), id, second, nil, false))
	testkit.Equal(t, testkit.Names(c.folder), []string{"note.txt"})
	testkit.Equal(t, testkit.Read(t, c.folder, "note.txt"), "v0")
}

func TestRedoingTakesTheTurnsInTheOrderTheyWereMade(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done)
	id := c.finished(chat.ModeAuto)
	c.again(id, "More", write("b"))
	for range 2 {
		_, err := c.Changes.UndoLatest(t.Context(), id, false)
		testkit.OK(t, err)
	}
	for _, there := range [][]string{{"a"}, {"a", "b"}} {
		_, err := c.Changes.RedoLatest(t.Context(), id)
		testkit.OK(t, err)
		testkit.Equal(t, testkit.Names(c.folder), there)
	}
	_, err := c.Changes.RedoLatest(t.Context(), id)
	testkit.Problem(t, err, "problem.nothingToRedo")
}

func TestChangesAreUndoneInAFolderThatHasBeenRenamed(t *testing.T) {
	c := newClient(t, testkit.Use(trash("old"), write("new")), done)
	before := c.fill("old")
	id := c.finished(chat.ModeAuto)
	renamed := filepath.Join(filepath.Dir(c.folder), "Renamed")
	testkit.OK(t, os.Rename(c.folder, renamed))

	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
	testkit.Equal(t, testkit.Tree(t, renamed), before)
}

func TestAnAppsCallIsClosedAfterACrashAndCanBeUndone(t *testing.T) {
	c := newClient(t)
	call := chat.Call{ID: chat.NewCallID(), Tool: "kit__note"}
	id := c.crashed(
		chat.Entry{Prompt: "Show it"},
		chat.Entry{End: &chat.End{Reason: chat.ReasonDone}},
		chat.Entry{AppCall: &call},
	)
	watch, err := c.Undo.Begin(
		t.Context(),
		undo.Set{Chat: id, Seq: 3},
		[]undo.Area{{Root: c.folder, Whole: true}},
		func(int, int) {},
	)
	testkit.OK(t, err)
	testkit.Write(t, c.folder, "notes", "by the app")
	testkit.OK(t, watch.End())

	view, err := c.Chats.Recent(id, 1)
	testkit.OK(t, err)
	testkit.Equal(t, view.Entries[3].Result.Outcome, chat.OutcomeInterrupted)
	testkit.Equal(t, view.Entries[4].Changed, &chat.FilesChanged{Set: 3, Count: 1})
	testkit.Equal(t, len(c.view(id).Entries), 5)
	testkit.OK(t, c.Changes.Undo(t.Context(), id, 3, nil, false))
	testkit.Equal(t, testkit.Names(c.folder), nil)
}
