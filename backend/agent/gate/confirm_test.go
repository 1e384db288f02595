package gate

import (
	"context"
	"os"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
	"gander/backend/safety/grant"
	"gander/backend/testkit"
)

func TestAnOldRuleNeverComesToCoverAChangedTool(t *testing.T) {
	const rule = "permissions:\n  tool: always\n"
	p := newTestGate(t, "", answering(tool.Output{}))
	path := testkit.Write(t, t.TempDir(), "settings.yaml", rule)
	p.Settings = settings.NewFile(path, func() {})
	p.mode = chat.ModeApprove
	p.Tools.Lookup("tool").Definition = "new"
	testkit.OK(t, p.grants.Update(func(stored *grant.Grants) { stored.Pin("tool", "old") }))

	// The settings become unreadable while the dialog waits, so the rule cannot be removed.
	p.Ask = func(context.Context, chat.Request) (chat.Answer, error) {
		return chat.Answer{Choice: chat.ChoiceAlways}, os.WriteFile(path, []byte("permissions: ["), 0o600)
	}
	testkit.OK(t, p.Run(t.Context(), twoCalls[:1], func(chat.Result) error { return nil }))
	testkit.Equal(t, p.calls, 1)
	testkit.Equal(t, p.storedGrants().Definitions["tool"], "old")
}
