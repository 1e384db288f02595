package host

import "gander/backend/chat"

// A schedule writes the same files in most of its runs, so the latest few tell which files are its own.
const runsLookedBack = 10

// FilesSeen implements gate.Chat. The model of a sub-task has not read what its parent's has.
func (o *session) FilesSeen() chat.SeenFiles { return chat.FilesSeen(o.Entries()) }

// MadeEarlier implements gate.Chat.
func (o *session) MadeEarlier(sum string) bool {
	if o.lead != nil {
		parent := o.lead.owner
		return parent.FilesSeen().Contents[sum].Made || parent.MadeEarlier(sum)
	}
	id := o.Summary().Schedule
	if id == "" {
		return false
	}
	planned, _ := o.chats.host.Schedules.Book.Get(id) // one that is gone has no runs
	looked := 0
	for _, run := range planned.Runs {
		if run.ChatID == "" || run.ChatID == o.id || looked == runsLookedBack {
			continue
		}
		looked++
		view, err := o.chats.View(run.ChatID)
		if err == nil && chat.FilesSeen(view.Entries).Contents[sum].Made {
			return true
		}
	}
	return false
}
