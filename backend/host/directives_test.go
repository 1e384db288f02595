package host

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func (c *client) asks(prompt string, turns int) string {
	return c.startWith(
		session.ChatOptions{Folder: c.folder, Mode: chat.ModeAuto},
		tasks.UserMessage{Prompt: prompt, MaxTurns: turns},
	).ID
}

func (c *client) says(id, prompt string) {
	testkit.OK(c.t, c.Tasks.Send(id, tasks.UserMessage{Prompt: prompt}))
	c.ends(id, chat.ReasonDone)
}

func TestAGoalIsCheckedOnceBeforeTheEnd(t *testing.T) {
	c := newClient(t, done, testkit.Use(write("a")), done, done)
	id := c.asks("/Goal\nMake a", 0)
	c.ends(id, chat.ReasonDone)
	said := c.model.Last().Texts("user")
	testkit.Equal(t, said[0], "Make a")
	testkit.Contains(t, said[1], "check that this is really done", "Make a")
	c.says(id, "Thanks")
	testkit.Equal(t, len(c.model.Requests()), 4)
	testkit.Problem(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "/goal "}), "problem.bareCommand")
}

func TestGrindGoesOnToTheTurnCapUnlessNothingIsNew(t *testing.T) {
	c := newClient(t)
	for i := range 7 {
		c.model.Script(testkit.Say(fmt.Sprint("Draft ", i)))
	}
	id := c.asks("/grind Polish it", 7)
	c.ends(id, chat.ReasonTurnLimit)
	c.model.Script(done)
	c.says(id, "Enough")
	testkit.Equal(t, c.model.Last().Texts("user")[7], "Enough")

	c.model.Script(slices.Repeat([]testkit.Reply{done}, 5)...)
	c.ends(c.asks("/grind Polish it", 0), chat.ReasonRepeating)
}

func TestNothingChangesUntilAPlanIsAccepted(t *testing.T) {
	tries := testkit.Use(testkit.Tool("list_files"), write("a"), testkit.Tool("shell", "command", "echo x > b"))
	c := newClient(t, tries, done, testkit.Use(write("a")), done, done, testkit.Use(write("a")), done)
	id := c.asks("/plan Make a", 0)
	c.ends(id, chat.ReasonDone)
	testkit.Contains(t, c.model.Requests()[0].Messages[1].Text(), "wants a plan first")
	c = c.restarted()
	c.says(id, "/goal Shorter, please")
	testkit.Equal(t, testkit.Names(c.folder), nil)
	c.says(id, "/go")
	testkit.Equal(t, c.outcomes(id), "done declined declined declined done")
	testkit.Equal(t, c.model.Last().Texts("user")[3], "Go ahead with the plan.")
}

func TestABranchGoesOnFromBeforeAMessageAndLeavesTheChatAlone(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(write("a"), testkit.Tool("read_file", "path", "a")),
		testkit.Say("First"),
		testkit.Say("Again"),
		done,
		done,
	)
	id := c.asks("One", 0)
	c.ends(id, chat.ReasonDone)
	testkit.OK(t, c.Tasks.Retry(id))
	c.ends(id, chat.ReasonDone)
	c.says(id, "Two")
	c = c.restarted()
	before := c.view(id).Entries
	branch, err := c.Copier.Branch(
		id,
		slices.IndexFunc(before, func(entry chat.Entry) bool { return entry.Prompt == "Two" })+1,
	)
	testkit.OK(t, err)
	testkit.Equal(t, branch.Title, "Branch of One")

	testkit.OK(t, c.Tasks.Send(branch.ID, tasks.UserMessage{Prompt: "Other"}))
	c.ends(branch.ID, chat.ReasonDone)
	testkit.Equal(t, c.model.Last().Texts("user"), []string{"One", "Other"})
	testkit.Equal(t, c.model.Last().Texts("assistant"), []string{"", "Again"})
	testkit.Equal(
		t,
		slices.ContainsFunc(c.view(branch.ID).Entries, func(entry chat.Entry) bool { return entry.Changed != nil }),
		false,
	)
	testkit.Equal(t, c.view(id).Entries, before)
}

func TestOlderResultsAreSummarisedInTheBackgroundAndTakeHoldTogether(t *testing.T) {
	for _, on := range []bool{true, false} {
		c := newClient(t)
		c.set(on, "summarise_calls")
		// This window keeps ten results whole.
		testkit.OK(t, c.Models.Correct(scripted, settings.Corrections{Window: 60_000}))
		c.model.SetSideReply(testkit.Say("The\ngist"))
		var reads []testkit.Call
		for i := range 45 {
			reads = append(
				reads,
				testkit.Tool(
					"read_file",
					"path",
					testkit.Write(t, c.folder, fmt.Sprint(i), strings.Repeat("long ", 50)),
				),
			)
		}
		c.model.Script(testkit.Use(reads...), done, done, done)
		digests := func(id string) int {
			return len(
				slices.DeleteFunc(
					slices.Clone(c.view(id).Entries),
					func(entry chat.Entry) bool { return entry.Digest == nil },
				),
			)
		}
		id := c.startWith(session.ChatOptions{Folder: c.folder, Name: "Named"}, tasks.UserMessage{Prompt: "Read"}).ID
		c.ends(id, chat.ReasonDone)
		c.says(id, "Thanks")
		testkit.Lacks(t, strings.Join(c.results(), ""), "gist")
		testkit.Eventually(t, "three batches are summarised", func() bool { return !on || digests(id) == 3 })

		c.says(id, "And now?")
		results := strings.Join(c.results(), "\n")
		want := map[bool][]int{true: {3, 15 * 50}, false: {0, 45 * 50}}[on]
		testkit.Equal(t, []int{strings.Count(results, "gist"), strings.Count(results, "long")}, want)
		testkit.Equal(t, len(c.model.SideRequests()), want[0])
	}
}

func TestASmallModelGetsAShortPromptAndFewTools(t *testing.T) {
	c := newClient(t, done, done)
	c.finished("")
	testkit.OK(t, c.Models.Correct(scripted, settings.Corrections{Small: new(true)}))
	c.finished("")
	usual := c.model.Requests()[0]
	small := c.model.Last()
	testkit.Equal(
		t,
		small.ToolNames(),
		[]string{"find_tools", "edit_file", "list_files", "move_files", "read_file", "trash_files", "write_file"},
	)
	testkit.Equal(t, len(small.System()) < len(usual.System())/2, true)
}

func TestAServerThatKeepsItsOwnContextIsNeverSummarisedFor(t *testing.T) {
	c := newClient(t, testkit.Say(strings.Repeat("long ", 2000)), done).another(Nobody)
	testkit.OK(t, c.Models.Correct(scripted, settings.Corrections{Window: 2000, OwnContext: true}))
	c.follow(c.finished(""))
	testkit.Equal(t, c.model.SideRequests(), nil)
}
