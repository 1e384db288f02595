package host

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gander/backend/chat"
)

// An ActivityItem is one call, one undo, or one connection that the user was asked about, with what became of it.
type ActivityItem struct {
	ChatID  string       `json:"chatId"`
	CallID  string       `json:"callId"`
	Time    time.Time    `json:"time"`
	Action  chat.Action  `json:"action"`
	Outcome chat.Outcome `json:"outcome"`
	// Why has no key if it never came to a decision.
	Why     chat.Phrase `json:"why"`
	Lasting bool        `json:"lasting"`
	// Undone and Redone count changes to files. If one is set, the deed is the user's own, and has no action.
	Undone int `json:"undone,omitzero"`
	Redone int `json:"redone,omitzero"`
}

// undosIn returns what the user has undone and redone.
func undosIn(entries []chat.Entry) (deeds []ActivityItem) {
	for _, entry := range entries {
		if entry.Undo == nil || entry.Undo.Count == 0 {
			continue
		}
		// A duplicate of the chat gives it the same id.
		id := fmt.Sprint("undo-", entry.Undo.Set, "-", entry.Time.UnixNano())
		deed := ActivityItem{CallID: id, Time: entry.Time, Outcome: chat.OutcomeDone}
		if entry.Undo.Redo {
			deed.Redone = entry.Undo.Count
		} else {
			deed.Undone = entry.Undo.Count
		}
		deeds = append(deeds, deed)
	}
	return deeds
}

func stepsIn(entries []chat.Entry) (deeds []ActivityItem) {
	actions := map[string]chat.Action{}
	for _, entry := range entries {
		switch result := entry.Result; {
		case entry.AppCall != nil:
			actions[entry.AppCall.ID] = entry.AppCall.Action
		case entry.Check != nil:
			actions[entry.Check.ID] = entry.Check.Action
		case entry.Reply != nil:
			for _, call := range entry.Reply.Calls {
				actions[call.ID] = call.Action
			}
		case entry.Decision != nil:
			made := entry.Decision
			deeds = append(
				deeds,
				ActivityItem{
					CallID:  made.ID,
					Time:    entry.Time,
					Action:  made.Action,
					Outcome: made.Outcome,
					Why:     made.Why,
				},
			)
		case result != nil:
			action := *cmp.Or(result.Action, new(actions[result.CallID]))
			deeds = append(deeds, ActivityItem{
				CallID:  result.CallID,
				Time:    entry.Time,
				Action:  action,
				Outcome: result.Outcome,
				Why:     result.Why,
				Lasting: result.Lasting,
			})
		}
	}
	return deeds
}

// Activity returns the latest calls of all chats, newest first. It comes from the chats
// themselves, so that deleting one leaves no trace. One that another process has open is left out.
func (c *Chats) Activity(count int) ([]ActivityItem, error) {
	summaries, err := c.List()
	var deeds []ActivityItem
	created := map[string]time.Time{}
	for _, summary := range summaries {
		if len(deeds) == count && summary.State != chat.StateWorking && summary.Updated.Before(deeds[count-1].Time) {
			continue
		}
		view, _ := c.View(summary.ID) // opening it from the list says why
		created[summary.ID] = summary.Created
		for _, deed := range slices.Concat(stepsIn(view.Entries), undosIn(view.Entries)) {
			deed.ChatID = summary.ID
			deeds = append(deeds, deed)
		}
		deeds = withoutCopies(deeds, created)
		slices.SortStableFunc(deeds, func(a, b ActivityItem) int { return b.Time.Compare(a.Time) })
		deeds = deeds[:min(len(deeds), count)]
	}
	return deeds, err
}

// withoutCopies keeps each call only for the oldest chat that holds it. A duplicate or a branch has its history, but did not make it.
func withoutCopies(deeds []ActivityItem, created map[string]time.Time) []ActivityItem {
	makers := map[string]string{}
	for _, deed := range deeds {
		if maker, found := makers[deed.CallID]; !found || created[deed.ChatID].Before(created[maker]) {
			makers[deed.CallID] = deed.ChatID
		}
	}
	return slices.DeleteFunc(deeds, func(deed ActivityItem) bool { return makers[deed.CallID] != deed.ChatID })
}
