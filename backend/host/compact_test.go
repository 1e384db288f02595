package host

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/testkit"
)

// readsOn scripts a task whose results add up to 20,000 tokens.
func (c *client) readsOn() {
	for i := range 20 {
		testkit.Write(c.t, c.folder, fmt.Sprint(i), strings.Repeat("word ", 800))
		c.model.Script(testkit.Use(read(fmt.Sprint(i))))
	}
	c.model.Script(done)
	c.model.SetSideReply(testkit.Say("The notes."))
}

func (c *client) window(tokens int) {
	c.set(tokens, "providers", "test", "models", "scripted", "window")
}

func TestATaskOutlivesAWindowThatIsKnownOrLearnt(t *testing.T) {
	for known, summaries := range map[bool]int{true: 4, false: 3} {
		c := newClient(t).another(Nobody)
		c.readsOn()
		// The count of summaries goes by the room that the tools leave.
		for _, key := range []string{"documents", "tables", "web", "memory", "skills", "summon", "scheduler"} {
			c.set(false, "extensions", key, "enabled")
		}
		if known {
			c.window(8000)
		} else {
			c.model.Limit(8000)
		}
		id := c.finished(chat.ModeAuto)
		testkit.Equal(t, c.outcomes(id), strings.TrimSpace(strings.Repeat("done ", 20)))
		testkit.Contains(t, c.model.Last().Texts("user")[0], "The notes.", "in the middle of", "\n\nDo it")
		testkit.Equal(t, len(c.model.SideRequests()), summaries)

		c = c.restarted()
		c.follow(id)
		testkit.Contains(t, c.told(), "The notes.")
	}
}

func TestWithTheShareAtZeroOnlyARefusalCompacts(t *testing.T) {
	c := newClient(t).another(Nobody)
	c.readsOn()
	c.window(8000)
	c.set(0, "compact_at")
	c.finished(chat.ModeAuto)
	testkit.Equal(t, len(c.model.SideRequests()), 0)
}

func TestWhatNoSummaryCanMendIsNamed(t *testing.T) {
	c := newClient(t).another(Nobody)
	c.model.Limit(600)
	testkit.Equal(t, c.ends(c.start(chat.ModeAuto), chat.ReasonFailed).Problem.Phrase.Key, "problem.toolsTooLong")

	id := c.startWith(
		session.ChatOptions{Folder: c.folder, Mode: chat.ModeChat},
		tasks.UserMessage{Prompt: strings.Repeat("word ", 2000)},
	).ID
	testkit.Equal(t, c.ends(id, chat.ReasonFailed).Problem.Phrase.Key, "problem.tooLong")
	c.model.SetSideReply(testkit.Say("The notes."))
	c.follow(id)
}

func TestToolsGiveWayAndResultsShrinkInASmallWindow(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(testkit.Tool("find_tools", "query", "echo")),
		testkit.Use(kitTool("echo", strings.Repeat("x", 2700))),
		done,
	).another(Nobody)
	c.addServer("")
	c.window(2600)
	c.set(0, "compact_at")
	c.finished(chat.ModeSmart)
	offered := func(request int) bool { return slices.Contains(c.model.Requests()[request].ToolNames(), "kit__echo") }
	testkit.Equal(t, []bool{offered(0), offered(1)}, []bool{false, true})
	testkit.Contains(t, c.results()[1], "2700-byte result is left out")
}

func TestAChatIsSummarisedOrClearedOnRequest(t *testing.T) {
	c := newClient(t, done).another(Nobody)
	id := c.finished(chat.ModeChat)
	c.model.SetSideReply(testkit.Reply{Status: 400, Text: "No."})
	testkit.OK(t, c.Tasks.Compact(id))
	c.ends(id, chat.ReasonFailed)

	c.model.SetSideReply(testkit.Say("The notes."))
	testkit.OK(t, c.Tasks.Compact(id))
	c.ends(id, chat.ReasonDone)
	testkit.Contains(t, c.model.SideRequests()[1].Texts("user")[0], "Do it", "Done.")
	testkit.Problem(t, c.Tasks.Compact(id), "problem.nothingToSummarise")
	c.follow(id)
	testkit.Contains(t, c.told(), "The notes.", "\n\nHi")
	testkit.Lacks(t, c.told(), "Do it")

	testkit.OK(t, c.Tasks.Clear(id))
	c.follow(id)
	testkit.Equal(t, c.model.Last().Texts("user"), []string{"Hi"})
}

func TestAMessageJoinsAWorkingChatAndOutlastsStop(t *testing.T) {
	first := make(chan struct{})
	second := make(chan struct{})
	c := newClient(
		t,
		testkit.Reply{Text: "One", Hold: first, Calls: []testkit.Call{write("a")}},
		testkit.Reply{Text: "Two", Hold: second},
		testkit.Reply{Text: "Three", Hold: make(chan struct{})},
	)
	id := c.start(chat.ModeAuto)
	for i, hold := range []chan struct{}{first, second, make(chan struct{})} {
		c.streamed([]string{"One", "Two", "Three"}[i])
		testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: fmt.Sprint("Also ", i)}))
		close(hold)
	}
	c.Chats.Stop(id)
	c.ends(id, chat.ReasonStopped)
	c = c.restarted()
	c.follow(id)
	testkit.Equal(t, c.model.Last().Texts("user"), []string{"Do it", "Also 0", "Also 1", "Also 2\n\nHi"})
}

func TestAPageOfAFileFitsASmallWindow(t *testing.T) {
	c := newClient(t, testkit.Use(read("line")), done)
	c.set(32768, "providers", "test", "models", "scripted", "window")
	testkit.Write(t, c.folder, "line", strings.Repeat("x", 100_000))
	c.finished(chat.ModeAuto)
	testkit.Contains(t, c.results()[0], "Read on with offset 2")
	testkit.Lacks(t, c.results()[0], "left out")
}

func TestARequestBeyondTheAccountsMinuteIsNotBlamedOnTheModel(t *testing.T) {
	refusal := testkit.Reply{
		Status: 429,
		Text:   "Request too large for m on tokens per min (TPM): Limit 300, Requested 900.",
	}
	c := newClient(t, refusal)
	problem := c.ends(c.start(chat.ModeAuto), chat.ReasonFailed).Problem
	testkit.Equal(t, problem.Phrase.Key, "problem.minuteLimit")
	testkit.Equal(t, problem.Remedy, chat.RemedyAccount)
}
