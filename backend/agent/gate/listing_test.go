package gate

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/testkit"
)

// storedChat is a chat of which only the history is looked at.
type storedChat struct {
	Chat
	entries []chat.Entry
}

func (c storedChat) Entries() []chat.Entry { return c.entries }

func TestOnlyAnAddressThatWasCopiedCannotCarryTheListing(t *testing.T) {
	history := []chat.Entry{
		{Prompt: "Compare with https://typed.test/prices"},
		{Result: &chat.Result{Outcome: chat.OutcomeDone, Untrusted: true, Text: "[More](https://linked.test/2)"}},
		{Result: &chat.Result{Outcome: chat.OutcomeFailed, Untrusted: true, Text: "no https://echoed.test/?q=tax.pdf"}},
	}
	unlisted := Gate{Chat: storedChat{entries: history}}
	listed := Gate{
		Chat: storedChat{entries: append(history, chat.Entry{Hint: &chat.Hint{Listing: &chat.FolderListing{}}})},
	}
	for address, mayCarry := range map[string]bool{
		"https://typed.test/prices":       false,
		"https://linked.test/2":           false,
		"https://linked.test/2?q=tax.pdf": true,
		"https://echoed.test/?q=tax.pdf":  true,
	} {
		call := &pendingCall{Call: chat.Call{Arguments: testkit.Arguments("url", address)}, tool: &tool.Tool{}}
		testkit.Equal(t, listed.mayCarryListing(call), mayCarry)
		testkit.Equal(t, unlisted.mayCarryListing(call), false)
		call.tool.Definition = "an extension's tool"
		testkit.Equal(t, listed.mayCarryListing(call), true)
	}
}
