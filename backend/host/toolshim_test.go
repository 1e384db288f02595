package host

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

var refusesTools = testkit.Reply{Status: 400, Text: "scripted does not support tools"}

func TestAModelThatRefusesToolsGetsThemAsText(t *testing.T) {
	c := newClient(
		t,
		refusesTools,
		testkit.Say(`<tool_call>{"name": "write_file", "arguments": {"path": "a", "content": ""}}`),
		testkit.Say(`<tool_call>write_file(b, content="")</tool_call>`),
		done,
	).another(Nobody)
	c.set(chat.Model{Provider: "test", Name: "reader"}, "interpreter")
	c.model.SetSideReply(testkit.Say(`{"calls": [{"name": "write_file", "arguments": {"path": "b", "content": ""}}]}`))
	c.finished(chat.ModeSmart)
	testkit.Equal(t, testkit.Names(c.folder), []string{"a", "b"})
	testkit.Equal(t, c.model.Last().ToolNames(), nil)
	testkit.Contains(t, c.told(), "<tool_result>\nWrote b")
	testkit.Equal(t, c.model.SideRequests()[0].Model, "reader")
}

func TestTheUserCanRuleTheShimOut(t *testing.T) {
	c := newClient(t, refusesTools)
	testkit.OK(
		t,
		c.Models.Correct(
			chat.Model{Provider: "test", Name: "scripted"},
			settings.Corrections{Tools: settings.ToolsNative},
		),
	)
	testkit.Equal(t, c.ends(c.start(""), chat.ReasonFailed).Problem.Phrase.Key, "problem.noTools")
}
