package host

import (
	"slices"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/testkit"
)

func TestALongChatOpensWithItsLatestTurns(t *testing.T) {
	turns := func(count int) []chat.Entry {
		return slices.Repeat([]chat.Entry{{Prompt: "ask"}, {End: &chat.End{Reason: chat.ReasonDone}}}, count)
	}
	plan := []chat.Entry{{Prompt: "plan"}, {Directive: chat.DirectivePlan}}
	for name, test := range map[string]struct {
		history []chat.Entry
		from    int
	}{
		"short":     {turns(3), 1},
		"long":      {turns(100), 151},
		"gone back": {append(turns(100), chat.Entry{Rewind: &chat.Rewind{To: 101}}), 51},
		"planning":  {slices.Concat(turns(10), plan, turns(40)), 21},
		"accepted":  {slices.Concat(turns(10), plan, []chat.Entry{{Prompt: "go"}, {Directive: chat.DirectiveGo}}, turns(40)), 55},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			file, err := c.chatStore.Create(chat.Summary{ID: "a"})
			testkit.OK(t, err)
			_, err = file.Append(test.history)
			testkit.OK(t, err)
			file.Close()
			check := func(*session.Session) error {
				recent, err := c.Chats.Recent("a", 25)
				testkit.Equal(t, recent.Entries, c.view("a").Entries[test.from-1:])
				return err
			}
			testkit.OK(t, check(nil))
			testkit.OK(t, c.Chats.With("a", check))
		})
	}
}
