package session

import (
	"gander/backend/chat"
)

// A schedule writes the same files in most of its runs, so the latest few tell which files are its own.
const runsLookedBack = 10

// FilesSeen returns what the chat's model knows of the files that it has read and written.
// The model of a sub-task has not read what its parent's has.
func (s *Session) FilesSeen() chat.SeenFiles { return chat.FilesSeen(s.Entries()) }

// MadeEarlier reports whether content with this sum was made by the chat's parent, or by an earlier run of its
// schedule.
func (s *Session) MadeEarlier(sum string) bool {
	if s.parent != nil {
		parent := s.parent.Session
		return parent.FilesSeen().Contents[sum].Made || parent.MadeEarlier(sum)
	}
	id := s.Summary().Schedule
	if id == "" {
		return false
	}
	// A schedule that is gone has no runs.
	planned, _ := s.chats.deps.Schedules.Get(id)
	looked := 0
	for _, run := range planned.Runs {
		if run.ChatID == "" || run.ChatID == s.id || looked == runsLookedBack {
			continue
		}
		looked++
		view, err := s.chats.View(run.ChatID)
		if err == nil && chat.FilesSeen(view.Entries).Contents[sum].Made {
			return true
		}
	}
	return false
}
