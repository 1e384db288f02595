package host

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/tasks"
	"gander/backend/testkit"
)

// So many sub-tasks of one task work at once.
const subTasksAtOnce = 4

// withHelper gives sub-tasks a model of their own, so that each script has one reader.
func (c *client) withHelper(script ...testkit.Reply) *testkit.Model {
	helper := testkit.NewModel(c.t, script...)
	c.set(map[string]string{"base_url": helper.URL}, "providers", "helper")
	return helper
}

func toHelper(pairs ...any) testkit.Call {
	return testkit.Tool(
		"delegate",
		append([]any{"instructions", "Help", "provider", "helper", "model", "scripted"}, pairs...)...)
}

func (c *client) subTasks(id string) (ids []string) {
	for _, entry := range c.view(id).Entries {
		if entry.Reply != nil {
			for _, call := range entry.Reply.Calls {
				if call.Tool == "delegate" {
					ids = append(ids, chat.SubTaskID(id, call.ID))
				}
			}
		}
	}
	return ids
}

func TestASubTaskAsksInItsParentsChatAndSharesItsUndoAndBill(t *testing.T) {
	delegate := testkit.Tool(
		"delegate",
		"instructions",
		"Write a",
		"max_turns",
		7,
		"working_dir",
		"sub",
		"temperature",
		0.5,
	)
	c := newClient(
		t,
		testkit.Use(delegate),
		testkit.Use(write("a")),
		testkit.Use(delegate),
		testkit.Say("Written."),
		done,
	)
	testkit.Write(t, c.folder, "sub/old", "")
	id := c.start(chat.ModeApprove)
	request := c.answer(chat.ChoiceYes, "")
	testkit.Equal(t, []string{request.ChatID, request.SubTask}, []string{id, "Write a"})
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.results(), []string{"Written."})

	sub := c.subTasks(id)[0]
	asked := c.model.Requests()[1]
	testkit.Contains(t, asked.System(), "You have 7 turns", "write_file")
	testkit.Equal(t, []any{asked.Texts("user"), *asked.Temperature}, []any{[]string{"Write a"}, 0.5})
	testkit.Lacks(t, strings.Join(asked.ToolNames(), " "), "delegate")
	testkit.Equal(t, []any{c.outcomes(sub), c.view(sub).Summary.Parent, len(c.list())}, []any{"done failed", id, 1})
	testkit.Problem(t, c.Tasks.Send(sub, tasks.UserMessage{Prompt: "Hi"}), "problem.subTask")
	cost, err := c.Usage.Cost(id)
	testkit.Equal(t, []any{cost.Requests, err}, []any{5, nil})

	_, err = c.Changes.UndoLatest(t.Context(), id, false)
	testkit.OK(t, err)
	testkit.Equal(t, testkit.Names(c.folder, "sub"), []string{"old"})
	testkit.OK(t, c.Trash.Delete(id))
	c.Close()
	testkit.Equal(t, testkit.Names(c.Profile.Data, "chats"), nil)
}

func TestASubTaskHasNoRightThatItsParentLacks(t *testing.T) {
	c := newClient(
		t,
		done,
		testkit.Use(testkit.Tool("delegate", "instructions", "Go", "working_dir", "..")),
		testkit.Use(
			testkit.Tool("delegate", "source", "reader", "extensions", []string{"developer", "web"}),
		),
		testkit.Use(write("a")),
		testkit.Say("Could not."),
		done,
	)
	testkit.Write(t, c.folder, ".claude/agents/r.md", "---\nname: reader\nmodel: inherit\n---\nRead closely.")
	id := c.finished(chat.ModeAuto)
	testkit.OK(t, c.ChatExtensions.Switch(id, "web", false))
	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "/plan Tidy"}))
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, []string{c.outcomes(id), c.outcomes(c.subTasks(id)[1])}, []string{"failed done", "declined"})
	asked := c.model.Requests()[3]
	testkit.Contains(t, asked.System(), "Read closely.")
	testkit.Lacks(t, strings.Join(asked.ToolNames(), " "), "fetch_page", "remember")
}

func TestAnotherModelTakesAYes(t *testing.T) {
	c := newClient(t, testkit.Use(toHelper()), done)
	helper := c.withHelper()
	id := c.start(chat.ModeSmart)
	testkit.Equal(t, c.answer(chat.ChoiceNo, "").Approval.Previews[0].Effects[0].Phrase.Key, "effect.otherModel")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, len(helper.Requests()), 0)
}

func TestASubTaskIsPeekedAtAndCancelledWithWhatItHas(t *testing.T) {
	hold := make(chan struct{})
	c := newClient(t, testkit.Use(toHelper("async", true)), testkit.Reply{Text: "Waiting.", Hold: hold})
	c.withHelper(testkit.Use(testkit.Tool("list_files")), testkit.Reply{Text: "Half way", Hold: make(chan struct{})})
	id := c.start(chat.ModeAuto)
	c.streamed("way")
	short := strings.TrimSuffix(c.subTasks(id)[0], id)
	c.model.Script(
		testkit.Use(testkit.Tool("load", "source", short, "peek", true)),
		testkit.Use(testkit.Tool("load", "source", short, "cancel", true)),
		done,
	)
	close(hold)
	c.await("the parent has closed", func(event chat.Event) bool {
		return event.Entry != nil && event.Entry.Reply != nil && event.Entry.Reply.Text == "Waiting."
	})
	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "How far is it?"}))
	c.ends(id, chat.ReasonDone)
	testkit.Contains(t, c.results()[1], "at work", "Turns taken: 1", "Idle for", "Half way")
	testkit.Contains(t, c.results()[2], "did not finish", "Half way")
}

func TestFewWorkAtOnceAndStopEndsThemAll(t *testing.T) {
	var calls []testkit.Call
	for i := range subTasksAtOnce + 2 {
		calls = append(calls, toHelper("async", true, "context", fmt.Sprint(i)))
	}
	c := newClient(t, testkit.Use(calls...), testkit.Say("Waiting."))
	helper := c.withHelper(slices.Repeat([]testkit.Reply{{Text: "Busy", Hold: make(chan struct{})}}, subTasksAtOnce)...)
	id := c.start(chat.ModeAuto)
	c.streamed("Waiting.")
	for range subTasksAtOnce {
		c.streamed("Busy")
	}
	c.Chats.Stop(id)
	for _, sub := range append(c.subTasks(id), id) {
		c.ends(sub, chat.ReasonStopped)
	}
	testkit.Equal(t, []any{len(helper.Requests()), c.Chats.Working()}, []any{subTasksAtOnce, false})
}
