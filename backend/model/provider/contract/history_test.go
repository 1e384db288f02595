package contract

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gander/backend/chat"
)

// randomHistory is a chat that has moved between all protocols, of replies that they have really given.
func randomHistory(random *rand.Rand, replies []chat.Reply) (entries []chat.Entry) {
	add := func(more ...chat.Entry) {
		for _, entry := range more {
			entry.Seq = len(entries) + 2
			entries = append(entries, entry)
		}
	}
	for range 8 {
		reply := replies[random.IntN(len(replies))]
		reply.Calls = slices.Clone(reply.Calls)
		var ids []string
		for i := range reply.Calls {
			reply.Calls[i].ID, reply.Calls[i].Tool = chat.NewCallID(), []string{"read", "", "functions.gone:0"}[random.IntN(3)]
			ids = append(ids, reply.Calls[i].ID)
		}
		if random.IntN(6) == 0 {
			// This is what Stop leaves of a reply.
			reply = chat.Reply{
				Model:     reply.Model,
				Reasoning: "Let",
				Text:      []string{" ", "Read"}[random.IntN(2)],
			}
		}
		step := answered(reply)
		for _, entry := range step[1:] {
			entry.Result.Outcome = []chat.Outcome{chat.OutcomeDone, chat.OutcomeFailed}[random.IntN(2)]
			entry.Result.Text = []string{" ", "text"}[random.IntN(2)]
		}
		add(chat.Entry{Context: "then"})
		add(step...)
		digest := chat.Entry{Digest: &chat.Digest{Calls: ids, Summary: "gist"}}
		add([][]chat.Entry{
			nil, nil, {{Prompt: "more"}}, {{Steer: "also"}}, {{Nudge: "check"}}, {digest, digest, digest, {Prompt: "later"}},
			{{Compaction: &chat.Compaction{Told: "notes"}}},
		}[random.IntN(7)]...)
	}
	return entries
}

func TestAnyHistoryCutAnywhereIsAcceptedByEveryProtocol(t *testing.T) {
	var replies []chat.Reply
	for _, d := range dialects {
		for _, reply := range []script{twoCalls, {calls: twoCalls.calls[:1], text: "\n"}, {thinking: thought, text: "Done"}} {
			replies = append(replies, d.serve(t, always(reply)).ask(t, d.request()))
		}
	}
	each(t, func(t *testing.T, d dialect) {
		t.Parallel()
		s := d.serve(t, always(hello))
		// Its own replies are the ones whose thinking goes back.
		own := slices.DeleteFunc(slices.Clone(replies), func(reply chat.Reply) bool { return reply.Model != d.id() })
		for seed := uint64(0); seed < 4 && !t.Failed(); seed++ {
			random := rand.New(rand.NewPCG(seed, 0))
			history := randomHistory(random, slices.Concat(replies, slices.Repeat(own, 6)))
			for cut := range len(history) + 1 {
				// A crash leaves the calls open, and then the user goes on or writes anew.
				request := d.request(
					slices.Concat(history[:cut], [][]chat.Entry{nil, {{Prompt: "again"}}}[random.IntN(2)])...)
				if random.IntN(5) == 0 {
					request.Tools = nil // "Chat only"
				}
				s.ask(t, request)
			}
		}
	})
}
