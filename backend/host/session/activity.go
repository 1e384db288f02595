package session

import (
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
	// Undone and Redone count changes to files. If one is set, the item is the user's own doing, and has no action.
	Undone int `json:"undone,omitzero"`
	Redone int `json:"redone,omitzero"`
}

// Activity returns the latest items of all chats, newest first. They come from the chats themselves, so that
// deleting a chat leaves no trace. A chat that another process has open is left out.
func (l List) Activity(count int) ([]ActivityItem, error) {
	summaries, err := l.All()
	var items []ActivityItem
	created := map[string]time.Time{}
	for _, summary := range summaries {
		isTooOld := len(items) == count && summary.State != chat.StateWorking &&
			summary.Updated.Before(items[count-1].Time)
		if isTooOld {
			continue
		}
		// A chat that cannot be read adds nothing. Opening it from the list says why.
		view, _ := l.Chats.View(summary.ID)
		created[summary.ID] = summary.Created
		for _, item := range slices.Concat(CallsIn(view.Entries), undosIn(view.Entries)) {
			item.ChatID = summary.ID
			items = append(items, item)
		}
		items = withoutCopies(items, created)
		slices.SortStableFunc(items, func(a, b ActivityItem) int { return b.Time.Compare(a.Time) })
		items = items[:min(len(items), count)]
	}
	return items, err
}

// CallsIn returns the calls among some entries, and the connections that the user was asked about.
func CallsIn(entries []chat.Entry) []ActivityItem {
	var items []ActivityItem
	actions := map[string]chat.Action{}
	for _, entry := range entries {
		switch {
		case entry.AppCall != nil:
			actions[entry.AppCall.ID] = entry.AppCall.Action
		case entry.Check != nil:
			actions[entry.Check.ID] = entry.Check.Action
		case entry.Reply != nil:
			for _, call := range entry.Reply.Calls {
				actions[call.ID] = call.Action
			}
		case entry.Decision != nil:
			items = append(items, ActivityItem{
				CallID:  entry.Decision.ID,
				Time:    entry.Time,
				Action:  entry.Decision.Action,
				Outcome: entry.Decision.Outcome,
				Why:     entry.Decision.Why,
			})
		case entry.Result != nil:
			result := entry.Result
			action := actions[result.CallID]
			if result.Action != nil {
				action = *result.Action
			}
			items = append(items, ActivityItem{
				CallID:  result.CallID,
				Time:    entry.Time,
				Action:  action,
				Outcome: result.Outcome,
				Why:     result.Why,
				Lasting: result.Lasting,
			})
		}
	}
	return items
}

// undosIn returns what the user has undone and redone.
func undosIn(entries []chat.Entry) []ActivityItem {
	var items []ActivityItem
	for _, entry := range entries {
		if entry.Undo == nil || entry.Undo.Count == 0 {
			continue
		}
		// The id comes out the same in a copy of the chat, so that withoutCopies knows it.
		id := fmt.Sprint("undo-", entry.Undo.Set, "-", entry.Time.UnixNano())
		item := ActivityItem{CallID: id, Time: entry.Time, Outcome: chat.OutcomeDone}
		if entry.Undo.Redo {
			item.Redone = entry.Undo.Count
		} else {
			item.Undone = entry.Undo.Count
		}
		items = append(items, item)
	}
	return items
}

// withoutCopies keeps each call only for the oldest chat that holds it.
// A duplicate or a branch has the call in its history, but did not make it.
func withoutCopies(items []ActivityItem, created map[string]time.Time) []ActivityItem {
	makers := map[string]string{}
	for _, item := range items {
		if maker, found := makers[item.CallID]; !found || created[item.ChatID].Before(created[maker]) {
			makers[item.CallID] = item.ChatID
		}
	}
	return slices.DeleteFunc(items, func(item ActivityItem) bool { return makers[item.CallID] != item.ChatID })
}
