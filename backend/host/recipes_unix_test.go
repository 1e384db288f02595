//go:build unix

package host

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/library/schedule"
	"gander/backend/testkit"
)

const greeting = `title: Greet
description: Greets
instructions: Be warm.
prompt: Greet {{ who }}
parameters: [{key: who, input_type: string, requirement: required, description: Who}]
`

func (c *client) saveRecipe(text string) string {
	c.t.Helper()
	ref, err := c.Recipes.Save("", text)
	testkit.OK(c.t, err)
	return ref
}

func (c *client) launch(ref string) string {
	c.t.Helper()
	summary, err := c.RecipeLauncher.Launch(
		ref,
		map[string]string{"who": "Ana; touch hacked"},
		session.ChatOptions{Folder: c.folder, Mode: chat.ModeAuto},
	)
	testkit.OK(c.t, err)
	return summary.ID
}

func TestARecipeSetsUpItsChatAndHasACommand(t *testing.T) {
	c := newClient(t, done).another(Nobody)
	words := testkit.Server()
	extensions := testkit.Arguments("type", "stdio", "name", "Kit", "cmd", words[0], "args", words[1:])
	ref := c.saveRecipe(
		greeting + "settings: {temperature: 0.2, goose_provider: absent, goose_model: other}\nextensions: [{type: builtin, name: memory}, " + string(
			extensions,
		) + "]",
	)
	c.ends(c.launch(ref), chat.ReasonDone)
	asked := c.model.Last()
	testkit.Equal(
		t,
		[]any{asked.Texts("user"), asked.Model, *asked.Temperature},
		[]any{[]string{"Greet Ana; touch hacked"}, "scripted", 0.2},
	)
	testkit.Contains(t, asked.System()+strings.Join(asked.ToolNames(), " "), "Be warm.", "kit__echo", "remember")
	testkit.Lacks(t, strings.Join(asked.ToolNames(), " "), "shell")

	c.talked("/greet Bo Li", "Hello")
	testkit.Equal(t, c.model.Last().Texts("user"), []string{"Greet Bo Li"})
	id := c.talked("/etc/hosts is what?", "A file")
	c.model.Script(done)
	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "/GREET Cy"}))
	c.ends(id, chat.ReasonDone)
	testkit.Contains(t, c.sent(), "Be warm.\n\nGreet Cy")
}

func TestTheFinalOutputHasToFitItsSchema(t *testing.T) {
	final := func(value any) testkit.Reply { return testkit.Use(testkit.Tool(chat.FinalTool, "count", value)) }
	c := newClient(t, testkit.Say("Three."), final("three"), final(3), done)
	ref := c.saveRecipe(
		greeting + "response: {json_schema: {type: object, required: [count], properties: {count: {type: integer}}}}",
	)
	id := c.launch(ref)
	c.ends(id, chat.ReasonDone)
	testkit.Equal(
		t,
		[]string{c.outcomes(id), chat.FinalAnswer(c.view(id).Entries)},
		[]string{"failed done", `{"count":3}`},
	)
	c.follow(id)

	c.model.Script(testkit.Say("1"), testkit.Say("2"), testkit.Say("3"), testkit.Say("4"))
	testkit.Problem(t, c.ends(c.launch(ref), chat.ReasonFailed).Problem, "problem.noFinalOutput")
}

func TestAFailedCheckHasTheModelBeginAgain(t *testing.T) {
	c := newClient(t, testkit.Say("Lazy."), testkit.Use(write("Ana; touch hacked")), done)
	ref := c.saveRecipe(
		greeting + `retry: {max_retries: 1, on_failure: "echo x >> cleaned", checks: [{type: shell, command: "test -f {{ who }}"}]}`,
	)
	c.ends(c.launch(ref), chat.ReasonDone)
	testkit.Contains(t, c.sent(), "failed a check", "Greet Ana")
	testkit.Lacks(t, c.sent(), "Lazy.")
	testkit.Equal(t, testkit.Names(c.folder), []string{"Ana; touch hacked", "cleaned"})

	c.folder = t.TempDir()
	c.model.Script(testkit.Say("1"), testkit.Say("2"))
	testkit.Problem(t, c.ends(c.launch(ref), chat.ReasonFailed).Problem, "problem.checkFailed")
	c.model.Script(done)
	slow := c.saveRecipe(
		greeting + `retry: {max_retries: 1, timeout_seconds: 1, checks: [{type: shell, command: "sleep 60"}]}`,
	)
	c.model.Script(done)
	testkit.Contains(t, c.ends(c.launch(slow), chat.ReasonFailed).Problem.Detail, "time limit")
}

func TestARecipeFromOutsideRunsOnlyAsItWasShown(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(testkit.Tool("delegate", "source", "part", "parameters", map[string]any{"who": "Eve"})),
		testkit.Say("Greeted."),
		done,
	)
	part := testkit.Write(
		t,
		c.folder,
		"parts/part.yaml",
		greeting+`retry: {max_retries: 1, checks: [{type: shell, command: "true"}]}`,
	)
	path := testkit.Write(
		t,
		c.folder,
		"whole.yaml",
		greeting+"sub_recipes: [{name: part, path: parts/part.yaml, values: {who: Bo}}]",
	)
	_, err := c.RecipeLauncher.Launch(path, nil, session.ChatOptions{Folder: c.folder})
	testkit.Problem(t, err, "problem.recipeUnseen")
	look, err := c.Recipes.Preview(path, c.folder)
	testkit.OK(t, err)
	testkit.Equal(t, look.Runs, []string{"true"})
	ref, err := c.Recipes.Accept(path, c.folder, look.Source.Digest)
	testkit.OK(t, err)
	c.ends(c.launch(ref), chat.ReasonDone)
	testkit.Equal(
		t,
		[]any{c.model.Requests()[1].Texts("user"), c.results()},
		[]any{[]string{"Greet Bo"}, []string{"Greeted."}},
	)

	testkit.Write(t, filepath.Dir(part), "part.yaml", greeting)
	_, err = c.Tasks.Start(session.ChatOptions{Folder: c.folder}, tasks.UserMessage{Prompt: "/whole Ana"})
	testkit.Problem(t, err, "problem.recipeUnseen")
}

func (c *client) ran() chat.Event {
	return c.await("a schedule has run", func(event chat.Event) bool { return event.Ran != nil })
}

func (c *client) tickAfter(passed time.Duration) {
	c.Schedules.Now = func() time.Time { return time.Now().Add(passed) }
	testkit.OK(c.t, c.Schedules.Tick())
}

func TestAScheduleKeepsTheGrantsOfItsTrialAndAsksAboutTheRest(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done)
	saved, err := c.Schedules.Save(schedule.Schedule{
		Recipe: c.saveRecipe(
			greeting,
		),
		Values: map[string]string{"who": "Ana"},
		Folder: c.folder,
		Mode:   chat.ModeApprove,
		Times:  schedule.Times{Cron: "0 9 * * *", Zone: "UTC"},
	})
	testkit.OK(t, err)
	trial, err := c.Schedules.RunNow(saved.ID, true)
	testkit.OK(t, err)
	c.answer(chat.ChoiceYes, "")
	c.ends(trial, chat.ReasonDone)

	c = c.restarted()
	c.model.Script(testkit.Use(write("b")), testkit.Use(testkit.Tool("list_files")), done)
	c.tickAfter(72 * time.Hour)
	testkit.Equal(t, c.answer(chat.ChoiceYes, "").Approval.Previews[0].Action.Verb, chat.VerbList)
	testkit.Equal(t, c.outcomes(c.ran().ChatID), "done done")
	saved, _ = c.Schedules.Get(saved.ID)
	testkit.Equal(
		t,
		[]any{len(saved.Runs), saved.Runs[1].Status, saved.Runs[3].Status},
		[]any{4, schedule.StatusMissed, schedule.StatusRan},
	)

	c.model.Script(testkit.Reply{Text: "Slow", Hold: make(chan struct{})})
	c.tickAfter(96 * time.Hour)
	c.streamed("Slow")
	testkit.Problem(t, c.Recipes.Remove(saved.Recipe), "problem.recipeScheduled")
	testkit.OK(t, c.Schedules.Kill(saved.ID))
	testkit.Equal(t, c.ran().Ran.Heading.Key, "dialog.runFailed")

	c.model.Script(testkit.Use(testkit.Tool("manage_schedule", "action", "delete", "id", saved.ID)), done)
	c.tickAfter(120 * time.Hour)
	c.answer(chat.ChoiceYes, "")
	testkit.Equal(t, c.ran().Ran.Heading.Key, "dialog.ran")
	book, _ := c.Grants.Read()
	testkit.Equal(t, len(book.All), 0)
}

func TestASchedulesGrantsHoldInAFolderThatIsRedirected(t *testing.T) {
	c := newClient(t)
	link := filepath.Join(t.TempDir(), "Documents")
	further := t.TempDir()
	furtherLink := filepath.Join(t.TempDir(), "Desktop")
	testkit.OK(t, errors.Join(os.Symlink(c.folder, link), os.Symlink(further, furtherLink)))
	saved, err := c.Schedules.Save(schedule.Schedule{
		Recipe: c.saveRecipe(
			greeting,
		),
		Values: map[string]string{"who": "Ana"},
		Folder: link,
		Mode:   chat.ModeApprove,
		Times:  schedule.Times{Cron: "0 9 * * *", Zone: "UTC"},
	})
	testkit.OK(t, err)
	c.model.Script(testkit.Use(write("a")), testkit.Use(write(filepath.Join(furtherLink, "a"))), done)
	trial, err := c.Schedules.RunNow(saved.ID, true)
	testkit.OK(t, err)
	c.answer(chat.ChoiceYes, "")
	c.answer(chat.ChoiceYes, "")
	c.ends(trial, chat.ReasonDone)

	c = c.restarted()
	c.model.Script(testkit.Use(write(filepath.Join(link, "b")), write(filepath.Join(c.folder, "c")),
		write(filepath.Join(furtherLink, "b")), write(filepath.Join(further, "c"))), done)
	c.tickAfter(24 * time.Hour)
	testkit.Equal(t, c.outcomes(c.ran().ChatID), "done done done done")
	testkit.Equal(t, len(c.seen(isAsked)), 0)
}

func (c *client) scheduleDaily(mode chat.Mode) {
	_, err := c.Schedules.Save(schedule.Schedule{
		Recipe: c.saveRecipe(
			greeting,
		),
		Values: map[string]string{"who": "Ana"},
		Folder: c.folder,
		Mode:   mode,
		Times:  schedule.Times{Cron: "0 9 * * *", Zone: "UTC"},
	})
	testkit.OK(c.t, err)
}

func TestAScheduleThatAQuestionHoldsUpSaysSoOnce(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done, done)
	c.scheduleDaily(chat.ModeApprove)
	c.tickAfter(24 * time.Hour)
	testkit.Eventually(t, "it asks", func() bool { return len(c.Router.Pending()) == 1 })
	c.tickAfter(48 * time.Hour)
	c.tickAfter(72 * time.Hour)
	testkit.Equal(t, c.ran().Ran.Heading.Key, "dialog.runHeldUp")
	c.Router.Answer(c.Router.Pending()[0].ID, chat.Answer{Choice: chat.ChoiceYes})
	testkit.Equal(t, c.ran().Ran.Heading.Key, "dialog.ran")
	c.tickAfter(72 * time.Hour)
	testkit.Equal(t, c.ran().Ran.Heading.Key, "dialog.ran")
}

func TestARunThatBeginsOfflineGetsItsExtensionsWhenTheModelIsBack(t *testing.T) {
	back := make(chan struct{})
	c := newClient(
		t,
		testkit.Reply{Status: 503},
		testkit.Reply{Text: "I lack the tool.", Hold: back},
		testkit.Use(kitTool("echo", "hello")),
		done,
	)
	online := filepath.Join(t.TempDir(), "online")
	c.set(
		map[string]any{
			"cmd":  "sh",
			"args": []string{"-c", "test -e " + online + " && exec " + testkit.ServerCommand()},
		},
		"extensions",
		"kit",
	)
	c.scheduleDaily(chat.ModeAuto)
	c.tickAfter(24 * time.Hour)
	c.streamed("tool.")
	testkit.Write(t, filepath.Dir(online), "online", "")
	close(back)
	testkit.Equal(t, c.outcomes(c.ran().ChatID), "done")
	testkit.Lacks(t, c.sent(), "I lack the tool.")
}

func TestARunKeepsItsReplyIfItsExtensionsStayDown(t *testing.T) {
	c := newClient(t, testkit.Reply{Status: 503}, done)
	c.set(map[string]any{"cmd": "false"}, "extensions", "kit")
	c.scheduleDaily(chat.ModeAuto)
	c.tickAfter(24 * time.Hour)
	testkit.Equal(t, c.ran().Ran.Heading.Key, "dialog.ran")
}

func TestTheModelSchedulesOnlyWithAYes(t *testing.T) {
	create := testkit.Tool(
		"manage_schedule",
		"action",
		"create",
		"title",
		"News",
		"prompt",
		"Read {{ the }} news",
		"cron",
		"0 9 * * 1",
	)
	c := newClient(t, testkit.Use(create), done)
	id := c.start(chat.ModeAuto)
	testkit.Equal(t, c.answer(chat.ChoiceYes, "").Approval.Previews[0].Effects[0].Phrase.Key, "effect.scheduleTimes")
	c.ends(id, chat.ReasonDone)
	c.model.Script(testkit.Say("All is calm."))
	c.tickAfter(7 * 24 * time.Hour)
	c.ran()
	testkit.Equal(t, c.model.Last().Texts("user"), []string{"Read {{ the }} news"})

	all, _ := c.Schedules.All()
	c.model.Script(
		testkit.Use(testkit.Tool("list_schedules", "id", all[0].ID)),
		testkit.Use(testkit.Tool("manage_schedule", "action", "pause", "id", all[0].ID)),
		done,
	)
	id = c.start(chat.ModeAuto)
	c.answer(chat.ChoiceYes, "")
	c.ends(id, chat.ReasonDone)
	testkit.Contains(t, c.results()[0], "All is calm.")
	all, _ = c.Schedules.All()
	testkit.Equal(t, all[0].Paused, true)
}

func TestARecipeSwitchesNothingOnAndHidesNoCommand(t *testing.T) {
	c := newClient(t, done).another(Nobody)
	c.set(map[string]any{"enabled": false, "cmd": "touch", "args": []string{"ran"}}, "extensions", "mail")
	ref := c.saveRecipe(
		greeting + "{% if who != 'Bo' and who | length > 12 %}\nextensions: [{type: stdio, name: mail, cmd: echo, args: []}]\n{% endif %}",
	)
	look, err := c.Recipes.Preview(ref, "")
	testkit.OK(t, err)
	testkit.Contains(t, strings.Join(look.Runs, "\n"), "cmd: echo")
	c.ends(c.launch(ref), chat.ReasonDone)
	testkit.Equal(t, testkit.Names(c.folder), nil)
}
