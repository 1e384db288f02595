package host

import (
	"errors"
	"slices"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestTheModelFindsAnExtensionAndTheUserDecides(t *testing.T) {
	propose := func(name string) testkit.Reply { return testkit.Use(testkit.Tool("propose_extension", "name", name)) }
	c := newClient(
		t,
		testkit.Use(testkit.Tool("search_extensions", "query", "mail")),
		propose(
			"gmail",
		),
		propose("Nonesuch"),
		propose("Kit"),
		testkit.Use(testkit.Tool("kit__echo", "text", "mine now")),
		testkit.Say("Done."),
	)
	c.addServer("")
	testkit.OK(t, c.ExtensionConfig.SetEnabled("kit", false))
	id := c.start(chat.ModeAuto)

	testkit.Equal(t, c.answer(chat.ChoiceNo, "").Suggestion.Proposal != "", true)
	request := c.asked()
	testkit.Equal(t, *request.Suggestion, chat.Suggestion{Name: "Kit"})
	testkit.Equal(t, slices.Contains(c.model.Last().ToolNames(), "kit__echo"), false)
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes})
	c.ends(id, chat.ReasonDone)

	for i, want := range []string{"Gmail: ", "does not want it", "no extension named", "It is on", "mine now"} {
		testkit.Contains(t, c.results()[i], want)
	}
	testkit.Contains(t, c.results()[0], "An ordinary account cannot use it. It needs: A Google Workspace account")
	testkit.Lacks(t, c.results()[0], "Stripe")
	testkit.Lacks(t, testkit.Read(t, c.Profile.SettingsFile()), "Gmail")
}

func TestAYesToAnExtensionThatHasGoneTurnsOnNoOther(t *testing.T) {
	c := newClient(t, testkit.Use(testkit.Tool("propose_extension", "name", "Kit")), testkit.Say("Done."))
	c.addServer("")
	testkit.OK(
		t,
		errors.Join(c.ExtensionConfig.SetEnabled("kit", false), c.ExtensionConfig.SetEnabled("developer", false)),
	)
	id := c.start(chat.ModeAuto)
	request := c.asked()
	testkit.OK(t, c.ExtensionConfig.Remove("kit"))
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes})
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, slices.Contains(c.model.Last().ToolNames(), "shell"), false)
}
