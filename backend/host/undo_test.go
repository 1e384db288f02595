package host

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/changes"
	"gander/backend/host/tasks"
	"gander/backend/safety/undo"
	"gander/backend/testkit"
)

type pairs = []map[string]string

func move(from, to string) testkit.Call {
	return testkit.Tool("move_files", "moves", pairs{{"from": from, "to": to}})
}

func trash(paths ...string) testkit.Call { return testkit.Tool("trash_files", "paths", paths) }

func (c *client) fill(names ...string) map[string]string {
	for _, name := range names {
		testkit.Write(c.t, c.folder, name, name)
	}
	return testkit.Tree(c.t, c.folder)
}

// again sends a further message, for which the model makes these calls.
func (c *client) again(id, prompt string, calls ...testkit.Call) (seq int) {
	c.t.Helper()
	seq = len(c.view(id).Entries) + 1
	c.model.Script(testkit.Use(calls...), done)
	testkit.OK(c.t, c.Tasks.Send(id, tasks.UserMessage{Prompt: prompt}))
	c.ends(id, chat.ReasonDone)
	return seq
}

// told returns all that the model was last sent, but for the system prompt.
func (c *client) told() (all string) {
	for _, message := range c.model.Last().Messages[1:] {
		all += message.Text()
	}
	return all
}

func TestChangesAreUndoneAfterARestartAndTheModelIsTold(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(write("report.docx"), move("old", "new"), trash("junk"), kitTool("note", "by an extension")),
		done,
	)
	c.addServer("")
	before := c.fill("report.docx", "old", "junk/file")
	id := c.finished(chat.ModeAuto)
	after := testkit.Tree(t, c.folder)
	entries := c.view(id).Entries
	testkit.Equal(t, entries[len(entries)-2].Changed, &chat.FilesChanged{Set: 1, Count: 4})

	c = c.restarted()
	changes, err := c.Changes.List(id, 1)
	testkit.OK(t, err)
	diff, err := c.Changes.Diff(id, 1, changes[3].ID)
	testkit.OK(t, err)
	testkit.Contains(t, diff, "-report.docx\n+text")
	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
	testkit.Equal(t, testkit.Tree(t, c.folder), before)
	c.follow(id)
	testkit.Contains(t, c.told(), "has undone 4 of the 4 changes", "moved new from old")

	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, true))
	testkit.Equal(t, testkit.Tree(t, c.folder), after)
	c.follow(id)
	testkit.Equal(t, []int{strings.Count(c.told(), "has undone"), strings.Count(c.told(), "has redone")}, []int{1, 1})
}

func TestNothingIsUndoneUnderAWorkingChat(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done, testkit.Reply{Text: "Wait", Hold: make(chan struct{})})
	id := c.finished(chat.ModeAuto)
	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "More"}))
	testkit.Problem(t, c.Changes.Undo(t.Context(), id, 1, nil, false), "problem.chatWorking")
}

func TestGoingBackUndoesLaterTurnsAndSaysWhatStays(t *testing.T) {
	c := newClient(t, testkit.Use(write("first")), done)
	c.addServer("")
	id := c.finished(chat.ModeAuto)
	before := testkit.Tree(t, c.folder)
	second := c.again(id, "Second wish", move("first", "second"), kitTool("note", "x"))
	c.again(id, "Third wish", move("second", "third"))

	effect, err := c.Changes.PreviewRewind(id, second)
	testkit.OK(t, err)
	testkit.Equal(
		t,
		effect,
		changes.RewindPreview{Undone: 3, Calls: []chat.Action{{Verb: chat.VerbUse, Object: "Note", Source: "Kit"}}},
	)
	testkit.OK(t, c.Changes.Rewind(t.Context(), id, second))
	testkit.Equal(t, testkit.Tree(t, c.folder), before)
	c.follow(id)
	testkit.Contains(t, c.told(), "Do it", "Used “Note”")
	testkit.Lacks(t, c.told(), "wish")
}

func TestTheLatestTurnWithChangesIsUndoneFirst(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done)
	id := c.finished(chat.ModeAuto)
	c.again(id, "More", write("b"))
	c.follow(id)
	for _, left := range [][]string{{"a"}, nil} {
		_, err := c.Changes.UndoLatest(t.Context(), id, false)
		testkit.OK(t, err)
		testkit.Equal(t, testkit.Names(c.folder), left)
	}
	_, err := c.Changes.UndoLatest(t.Context(), id, false)
	testkit.Problem(t, err, "problem.nothingToUndo")
}

func TestAMoveToAnotherFolderIsUndone(t *testing.T) {
	other := t.TempDir()
	c := newClient(t, testkit.Use(move("box", filepath.Join(other, "in", "box"))), done)
	before := c.fill("box/a")
	id := c.start(chat.ModeAuto)
	c.answer(chat.ChoiceYes, "")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Read(t, other, "in/box/a"), "box/a")
	changes, _ := c.Changes.List(id, 1)
	testkit.Equal(t, len(changes), 1)
	testkit.Equal(t, changes[0].Kind, undo.Moved)
	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
	testkit.Equal(t, testkit.Tree(t, c.folder), before)
	testkit.Equal(t, testkit.Names(other), nil)
}

func TestADeletedChatLeavesNothingForUndoing(t *testing.T) {
	c := newClient(t, testkit.Use(trash("a")), done)
	c.fill("a")
	id := c.finished(chat.ModeAuto)
	testkit.Equal(t, c.Undo.Used(), 1)
	testkit.OK(t, c.Trash.Delete(id))
	c = c.restarted()
	c.watchChats()
	testkit.Eventually(t, "its files are cleared away", func() bool { return c.Undo.Used() == 0 })
}

func TestRepetitionWarnsAndThenPauses(t *testing.T) {
	list := testkit.Use(testkit.Tool("list_files"))
	read := testkit.Use(testkit.Tool("read_file", "path", "missing"))
	for _, cycle := range [][]testkit.Reply{{list}, {list, read}, {testkit.Use(kitTool("echo", strings.Repeat("x", 60_000)))}, {testkit.Use(trash("a"))}} {
		c := newClient(t).another(Nobody)
		c.fill("a")
		c.addServer("")
		for range 5 {
			c.model.Script(cycle...)
		}
		id := c.start(chat.ModeSmart)
		c.ends(id, chat.ReasonRepeating)
		testkit.Lacks(t, fmt.Sprint(c.model.Requests()[3*len(cycle)-1].Messages), "same calls")
		testkit.Contains(t, c.told(), "same calls")

		c.model.Script(list, done)
		testkit.OK(t, c.Tasks.Resume(id))
		c.ends(id, chat.ReasonDone)
	}
}

func TestTheSameCallWithNewResultsIsNoRepetition(t *testing.T) {
	c := newClient(t)
	c.fill("a")
	for range 8 {
		c.model.Script(testkit.Use(testkit.Tool("copy_files", "copies", pairs{{"from": "a", "to": "a"}})))
	}
	c.model.Script(done)
	c.finished(chat.ModeAuto)
	testkit.Lacks(t, c.told(), "same calls")
}

func TestWhatCannotBeUndoneIsReportedOnceAndThenPassed(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done)
	id := c.finished(chat.ModeAuto)
	c.again(id, "More", write("b"))
	testkit.Write(t, c.folder, "b", "the user's own")
	for _, want := range [][]int{{0, 1}, {1, 0}} {
		undone, err := c.Changes.UndoLatest(t.Context(), id, false)
		testkit.OK(t, err)
		testkit.Equal(t, []int{undone.Count, len(undone.Exceptions)}, want)
	}
	testkit.Equal(t, testkit.Names(c.folder), []string{"b"})
}
