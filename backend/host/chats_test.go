package host

import (
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/testkit"
)

func (c *client) announced(what string, matches func(chat.Summary) bool) {
	c.t.Helper()
	c.await(what, func(event chat.Event) bool { return event.Summary != nil && matches(*event.Summary) })
}

// crashed leaves a chat on disk as a killed process would.
func (c *client) crashed(entries ...chat.Entry) string {
	c.t.Helper()
	chats := store.New(c.Profile.Data)
	defer chats.Close()
	summary := chat.Summary{
		ID:     chat.NewID(),
		Folder: c.folder,
		Mode:   chat.ModeAuto,
		Model:  chat.Model{Provider: "test", Name: "scripted"},
	}
	file, err := chats.Create(summary)
	testkit.OK(c.t, err)
	defer file.Close()
	_, err = file.Append(entries)
	testkit.OK(c.t, err)
	return summary.ID
}

func TestACrashedTaskIsClosedAndItsCallsNeverRunAgain(t *testing.T) {
	c := newClient(t, done)
	call := func(id string) chat.Call {
		return chat.Call{ID: id, Tool: "write_file", Arguments: []byte(write(id).Arguments)}
	}
	id := c.crashed(
		chat.Entry{Prompt: "Write two"},
		chat.Entry{Reply: &chat.Reply{Calls: []chat.Call{call("a"), call("b")}}},
		chat.Entry{Result: &chat.Result{CallID: "a", Outcome: chat.OutcomeDone, Text: "Wrote a."}})
	testkit.Equal(t, c.list()[0].State, chat.StateFailed)
	c.ends(id, chat.ReasonInterrupted)

	testkit.OK(t, c.Tasks.Resume(id))
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.outcomes(id), "done interrupted")
	testkit.Contains(t, c.results()[1], "result unknown")
	testkit.Equal(t, testkit.Names(c.folder), nil)
}

func TestAChatThatCrashedBeforeItsFirstMessageCanGoOn(t *testing.T) {
	c := newClient(t, done)
	id := c.crashed()
	testkit.OK(t, c.Tasks.Resume(id))
	c.ends(id, chat.ReasonDone)
	c.Close()
	testkit.Equal(t, c.model.Titles(), 0)
}

func TestABadStartLeavesNothingBehind(t *testing.T) {
	c := newClient(t)
	file := testkit.Write(t, c.folder, "file", "")
	for key, start := range map[string]struct {
		setup  session.ChatOptions
		prompt string
	}{
		"problem.emptyMessage":    {session.ChatOptions{}, " \n"},
		"problem.messageTooLarge": {session.ChatOptions{}, strings.Repeat("x", tasks.MaxPromptBytes+1)},
		"problem.unknownMode":     {session.ChatOptions{Mode: "reckless"}, "Hi"},
		"problem.folderMissing":   {session.ChatOptions{Folder: file}, "Hi"},
		"problem.noModel":         {session.ChatOptions{Model: chat.Model{Provider: "other"}}, "Hi"},
	} {
		_, err := c.Tasks.Start(start.setup, tasks.UserMessage{Prompt: start.prompt})
		testkit.Problem(t, err, key)
	}
	testkit.Equal(t, len(c.list()), 0)
	testkit.Equal(t, testkit.Names(c.Profile.Workspaces), nil)
}

func TestAChatWithoutAFolderGetsItsOwn(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done)
	summary := c.startWith(session.ChatOptions{Mode: chat.ModeAuto}, tasks.UserMessage{Prompt: "Write"})
	c.ends(summary.ID, chat.ReasonDone)
	testkit.Equal(t, filepath.Dir(summary.Folder), c.Profile.Workspaces)
	testkit.Equal(t, testkit.Names(summary.Folder), []string{"a"})
}

func TestTheModelNamesAChatOnce(t *testing.T) {
	c := newClient(t, done)
	c.model.SetSideReply(testkit.Say("“Small job.”\n"))
	id := c.finished("")
	c.announced("it has a working title", func(summary chat.Summary) bool { return summary.Title == "Do it" })
	c.announced("it is named", func(summary chat.Summary) bool { return summary.Title == "Small job" })
	c.follow(id)
	c.jobs.Wait()
	testkit.Equal(t, c.model.Titles(), 1)
	testkit.Equal(t, c.restarted().list()[0].Title, "Small job")
}

func TestAnAnswerIsNotTakenForATitle(t *testing.T) {
	c := newClient(t, done)
	c.model.SetSideReply(testkit.Say("Certainly!\nHere is how to do it."))
	id := c.finished("")
	c.jobs.Wait()
	testkit.Equal(t, []any{c.model.Titles(), c.view(id).Summary.Title}, []any{1, "Do it"})
}

func TestTheUsersTitleWins(t *testing.T) {
	hold := make(chan struct{})
	c := newClient(t, done)
	c.model.SetSideReply(testkit.Reply{Text: "Late", Hold: hold})
	id := c.finished("")
	testkit.Eventually(t, "a title is asked for", func() bool { return c.model.Titles() == 1 })
	testkit.Problem(t, c.ChatEditor.Rename(id, " \n"), "problem.emptyTitle")
	testkit.OK(t, c.ChatEditor.Rename(id, " My\nown "))
	close(hold)
	c.jobs.Wait()
	testkit.Equal(t, c.restarted().list()[0].Title, "My own")
}

func TestTheListPutsTheLatestFirst(t *testing.T) {
	c := newClient(t, done, done)
	older := c.finished("")
	newer := c.finished("")
	testkit.Equal(t, c.list()[0].ID, newer)
	c.follow(older)
	testkit.Equal(t, c.list()[0].ID, older)
}

func TestDeleteStopsAChatAndCanBeUndone(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")))
	id := c.start(chat.ModeApprove)
	c.asked()
	testkit.OK(t, c.Trash.Delete(id))
	c.ends(id, chat.ReasonStopped)
	c.await("it is removed", func(event chat.Event) bool { return event.Removed && event.ChatID == id })
	testkit.Equal(t, []int{len(c.list()), len(c.Router.Pending())}, []int{0, 0})
	testkit.Problem(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "Hi"}), "problem.chatNotFound")

	removed := c.Events.Seq()
	testkit.OK(t, c.Trash.Undelete(id))
	c.await("it is back", func(event chat.Event) bool { return event.Seq > removed && event.Summary != nil })
	c.follow(id)
}

// A view, or the title on its way, can hold a chat at the moment when it is deleted.
func TestWhoeverStillHoldsADeletedChatCannotBringItBack(t *testing.T) {
	c := newClient(t, done)
	id := c.finished("")
	held, err := c.Chats.Hold(id)
	testkit.OK(t, err)
	defer held.Release()
	testkit.OK(t, c.Trash.Delete(id))

	testkit.Problem(t, held.Amend(func(summary *chat.Summary) { summary.Title = "Late" }), "problem.chatNotFound")
	testkit.Problem(t, held.Begin(session.TaskSpec{}, chat.Entry{Prompt: "Late"}), "problem.chatNotFound")
	_, err = c.Chats.View(id)
	testkit.Problem(t, err, "problem.chatNotFound")

	removed := c.Events.Seq()
	testkit.OK(t, c.Trash.Undelete(id))
	c.await("it is back", func(event chat.Event) bool { return event.Seq > removed && event.Summary != nil })
	c.follow(id)
}

func TestADeletedChatIsPurgedWithItsSecretsButNotItsFolder(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done)
	own, err := c.ExtensionConfig.ParseForChat(
		t.Context(),
		chat.Summary{ID: "mine"},
		"kit:TOKEN=a-secret-token "+testkit.ServerCommand(),
		nil,
	)
	testkit.OK(t, err)
	c.startWith(
		session.ChatOptions{ID: "mine", Folder: c.folder, Mode: chat.ModeAuto, Extensions: []chat.OwnExtension{own}},
		tasks.UserMessage{Prompt: "Write"},
	)
	c.ends("mine", chat.ReasonDone)
	testkit.OK(t, c.Trash.Delete("mine"))

	c = c.restarted()
	testkit.Problem(t, c.Trash.Undelete("mine"), "problem.chatNotFound")
	testkit.Lacks(t, testkit.Read(t, c.Profile.SecretsFile()), "TOKEN")
	testkit.Equal(t, testkit.Names(c.folder), []string{"a"})
}

func TestADamagedChatCanBeDeleted(t *testing.T) {
	c := newClient(t)
	testkit.Write(t, c.Profile.Data, "chats/damaged/chat.db", strings.Repeat("rubbish", 2000))
	_, err := c.Chats.View("damaged")
	testkit.Problem(t, err, "problem.chatUnreadable")
	testkit.OK(t, c.Trash.Delete("damaged"))
	testkit.Equal(t, len(c.list()), 0)
}

func TestWhatAnotherProcessDoesIsAnnounced(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	window := newClient(t, testkit.Reply{Text: "Slow", Hold: hold})
	window.watchChats()
	script := window.another(Nobody)
	id := script.start("")
	// Watching begins in the background, so the first writes may come before it.
	testkit.Eventually(t, "the chat is announced", func() bool {
		testkit.OK(t, script.ChatEditor.Rename(id, "From a script"))
		return len(
			window.seen(
				func(event chat.Event) bool { return event.Summary != nil && event.Summary.Title == "From a script" },
			),
		) > 0
	})
	// The chat is not taken for one that has crashed.
	testkit.Equal(t, window.list()[0].State, chat.StateWorking)
	testkit.Problem(t, window.Trash.Delete(id), "problem.chatBusy")

	close(hold)
	window.announced(
		"it is done",
		func(summary chat.Summary) bool { return summary.Named && summary.State == chat.StateIdle },
	)
	testkit.OK(t, script.Trash.Delete(id))
	window.await("it is removed", func(event chat.Event) bool { return event.Removed && event.ChatID == id })
}
