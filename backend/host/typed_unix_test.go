//go:build unix

package host

import (
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/testkit"
)

func TestARecipeTypedIntoAChatBringsItsChecksAndExtensions(t *testing.T) {
	c := newClient(t, testkit.Say("Noted."))
	words := testkit.Server()
	extension := testkit.Arguments("type", "stdio", "name", "Kit", "cmd", words[0], "args", words[1:])
	c = c.another(Nobody)
	c.saveRecipe(greeting + "extensions: [" + string(extension) + "]\n" +
		"response: {json_schema: {type: object, required: [count], properties: {count: {type: integer}}}}\n" +
		`retry: {max_retries: 1, checks: [{type: shell, command: "test -f {{ who }}"}]}`)
	summary, err := c.Tasks.Start(
		session.ChatOptions{Folder: c.folder, Mode: chat.ModeAuto},
		tasks.UserMessage{Prompt: "My cat is Tom"},
	)
	testkit.OK(t, err)
	id := summary.ID
	c.ends(id, chat.ReasonDone)
	final := func(count int) testkit.Reply { return testkit.Use(testkit.Tool(chat.FinalTool, "count", count)) }

	// The answer of the try that failed does not count for the next.
	c.model.Script(final(1), testkit.Say("Lazy."), testkit.Use(write("Cy")), done, final(2), done)
	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "/greet Cy"}))
	c.ends(id, chat.ReasonDone)
	testkit.Contains(t, c.sent(), "My cat is Tom", "Greet Cy", "failed a check")
	testkit.Contains(t, strings.Join(c.model.Last().ToolNames(), " "), "kit__echo", "shell")
	testkit.Equal(t, chat.FinalAnswer(c.view(id).Entries), `{"count":2}`)

	c.model.Script(final(1), done, final(1), done)
	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "/greet Di"}))
	testkit.Problem(t, c.ends(id, chat.ReasonFailed).Problem, "problem.checkFailed")
	testkit.Equal(t, len(c.view(id).Summary.Extensions), 1)
	c.follow(id)
}
