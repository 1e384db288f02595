package contract

import (
	"encoding/json"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

// afterCall returns the request that follows a stored call with these arguments.
func (d dialect) afterCall(arguments string) provider.Request {
	call := chat.Call{ID: chat.NewCallID(), Tool: "read", Arguments: json.RawMessage(arguments)}
	return d.request(answered(chat.Reply{Model: d.id(), Calls: []chat.Call{call}})...)
}

func TestBrokenUnicodeNeverGoesOut(t *testing.T) {
	const broken = `a\ud99c b` + "\xff" + `\uDE00`
	each(t, func(t *testing.T, d dialect) {
		request := d.afterCall(`{"path":"` + broken + `"}`)
		request.System += "\xed\xa0\x80"
		request.Messages[0].Text += "\xc3"
		request.Messages[1].Reply.Replay = json.RawMessage(`{"details":[{"text":"` + broken + `"}]}`)
		request.Messages[2].Results[0].Text += "\xff"
		request.Tools = []provider.Tool{
			{
				Name:        "read",
				Description: "\xff",
				Schema:      json.RawMessage(`{"type":"object","description":"` + broken + `"}`),
			},
		}
		var told string
		request.Warn = func(problem *chat.Problem) { told = problem.Phrase.Key }
		d.serve(t, always(hello)).ask(t, request)
		testkit.Equal(t, told, "problem.unicodeMended")
		testkit.Contains(t, string(request.Messages[1].Reply.Calls[0].Arguments), broken)
	})
}

func TestALongNumberGoesBackWithAllItsDigits(t *testing.T) {
	each(t, func(t *testing.T, d dialect) {
		s := d.serve(t, always(hello))
		s.ask(t, d.afterCall(`{"ids":[{"id":12345678901234567891},null]}`))
		testkit.Contains(t, s.last().turns[1].arguments[0], "12345678901234567891", "null")
	})
}
