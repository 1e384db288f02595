package host

import (
	"slices"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/apps"
	"gander/backend/host/tasks"
	"gander/backend/testkit"
)

// withApp returns a chat whose one call has an app, and that app, open.
func withApp(t *testing.T) (*client, string, apps.AppView) {
	c := newClient(
		t,
		testkit.Use(testkit.Tool("kit__show", "text", "TOKEN")),
		testkit.Say("Shown."),
		testkit.Say("Still fine."),
	)
	c.addServer("TOKEN=a-secret-token")
	id := c.start(chat.ModeSmart)
	c.ends(id, chat.ReasonDone)
	shown := c.await(
		"the result",
		func(event chat.Event) bool { return event.Entry != nil && event.Entry.Result != nil },
	).Entry.Result
	view, err := c.Apps.Open(t.Context(), id, shown.CallID)
	testkit.OK(t, err)
	return c, id, view
}

func (c *client) appCalls(view apps.AppView, tool, text string) <-chan string {
	answer := make(chan string, 1)
	go func() {
		result, err := c.Apps.Call(view.ID, tool, testkit.Arguments("text", text))
		if err != nil {
			result = []byte(err.Error())
		}
		answer <- string(result)
	}()
	return answer
}

func TestAnAppGetsItsResultAndOnlyTheToolsMeantForIt(t *testing.T) {
	c, _, view := withApp(t)
	testkit.Contains(t, string(view.Result), `"structuredContent":{"value":"[hidden]"}`)
	testkit.Equal(t, view.Hosts, []string{"tiles.example.test"})
	testkit.Equal(t, slices.Contains(c.model.Last().ToolNames(), "kit__for_app"), false)

	testkit.Contains(t, testkit.Receive(t, c.appCalls(view, "for_app", "mine")), "mine")
	testkit.Contains(t, testkit.Receive(t, c.appCalls(view, "env", "TOKEN")), "[hidden]")
	for _, tool := range []string{"for_model", "shell", "developer__shell", "kit__echo"} {
		testkit.Contains(t, testkit.Receive(t, c.appCalls(view, tool, "")), "no tool")
	}
}

func TestAnAppsCallPassesTheGateAndGoesIntoTheHistory(t *testing.T) {
	c, id, view := withApp(t)
	declined := c.appCalls(view, "note", "no")
	c.answer(chat.ChoiceNo, "")
	testkit.Contains(t, testkit.Receive(t, declined), `"isError":true`)
	allowed := c.appCalls(view, "note", "yes")
	c.answer(chat.ChoiceYes, "")
	testkit.Contains(t, testkit.Receive(t, allowed), "noted")

	withdrawn := c.appCalls(view, "note", "late")
	c.asked()
	c.Apps.CloseApp(view.ID)
	testkit.Contains(t, testkit.Receive(t, withdrawn), "Not run")
	testkit.Equal(t, c.Router.Pending(), []chat.Request{})
	testkit.Equal(t, testkit.Read(t, c.folder, "notes"), "yes")
	testkit.Equal(
		t,
		len(c.seen(func(event chat.Event) bool { return event.Entry != nil && event.Entry.AppCall != nil })),
		3,
	)

	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "And now?"}))
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, len(c.results()), 1)
}
