package session

import (
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"gander/backend/chat"
	"gander/backend/history/store"
)

// A Session is a chat that is open in this process. All of a chat's events are published under the session's lock,
// so a view and its Seq always agree.
type Session struct {
	id    string
	chats *Chats
	// holds counts the session's holders. It is guarded by chats.mu.
	holds int
	// parent is set if the session was made for a sub-task. It does not change afterwards.
	parent *Parent

	mu   sync.Mutex
	file *store.File
	// deleted is set once the chat is in the trash. The file is closed then, and can only be looked at.
	deleted bool
	// task is nil while the chat is idle.
	task *Task
	// latestTask stays when that task has ended.
	latestTask *Task
	// reserved is set while [Chats.WithIdle] keeps tasks from beginning.
	reserved    bool
	lastEventAt time.Time
	draft       draft
	// running holds the progress of the calls that are under way, by their ids.
	running map[string]chat.Progress
	// onModelChange ends the latest request to the model.
	onModelChange func()
}

// A draft is the part of a reply that has arrived so far.
type draft struct {
	text        strings.Builder
	reasoning   strings.Builder
	wait        *chat.Wait
	summarising bool
}

// ID returns the chat's id.
func (s *Session) ID() string { return s.id }

// Summary returns the chat without its history.
func (s *Session) Summary() chat.Summary {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.summaryLocked()
}

func (s *Session) summaryLocked() chat.Summary {
	summary := s.file.Summary()
	// The file says that a task is at work if the end of that task could not be written.
	if summary.State == chat.StateWorking && s.task == nil {
		summary.State = chat.StateFailed
	}
	return summary
}

// Entries returns the chat's history.
func (s *Session) Entries() []chat.Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.file.Entries()
}

// View returns a snapshot of the chat.
func (s *Session) View() chat.View {
	s.mu.Lock()
	defer s.mu.Unlock()
	return chat.View{
		Seq:     s.chats.deps.Events.Seq(),
		Summary: s.summaryLocked(),
		Entries: s.file.Entries(),
		Draft: chat.Delta{
			Text:        s.draft.text.String(),
			Reasoning:   s.draft.reasoning.String(),
			Wait:        s.draft.wait,
			Summarising: s.draft.summarising,
		},
		Running: slices.Collect(maps.Values(s.running)),
	}
}

// readRecent reads the latest turns from the disk, unless the chat's file is open.
func (s *Session) readRecent(turns int) (chat.View, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file != nil {
		return chat.View{}, false
	}
	view, ok := s.chats.deps.Store.ReadRecent(s.id, turns)
	view.Seq = s.chats.deps.Events.Seq()
	return view, ok
}

// LastEventAt returns when the session last published an event.
func (s *Session) LastEventAt() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lastEventAt
}

// Record writes entries to the history, and then publishes them.
func (s *Session) Record(entries ...chat.Entry) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.recordLocked(entries)
}

func (s *Session) recordLocked(entries []chat.Entry) error {
	if s.deleted {
		return chat.NewProblem("problem.chatNotFound")
	}
	summaryChanged, err := s.file.Append(entries)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		s.publishEntryLocked(entry)
	}
	if summaryChanged {
		s.chats.announcer.announce(s.summaryLocked())
	}
	return nil
}

func (s *Session) publishEntryLocked(entry chat.Entry) {
	switch {
	case entry.Result != nil:
		delete(s.running, entry.Result.CallID)
	case entry.Change != nil && entry.Change.Model != nil && s.onModelChange != nil:
		s.onModelChange()
	case entry.Context != "", entry.Reply != nil, entry.End != nil:
		s.draft = draft{}
		clear(s.running)
	}
	s.publishLocked(chat.Event{Entry: &entry})
}

func (s *Session) publishLocked(event chat.Event) {
	event.ChatID = s.id
	s.lastEventAt = time.Now()
	s.chats.deps.Events.Publish(event)
}

// Notice tells the user something, unless this chat has told them so before.
func (s *Session) Notice(problem *chat.Problem) error {
	told := slices.ContainsFunc(s.Entries(), func(entry chat.Entry) bool {
		return entry.Notice != nil && entry.Notice.Phrase.Key == problem.Phrase.Key &&
			maps.Equal(entry.Notice.Phrase.Values, problem.Phrase.Values)
	})
	if told {
		return nil
	}
	return s.Record(chat.Entry{Notice: problem})
}

// RecordHint records a folder's hint, unless the model still has it.
func (s *Session) RecordHint(hint chat.Hint) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, entry := range slices.Backward(chat.WithoutRewound(s.file.Entries())) {
		if entry.Compaction != nil {
			break
		}
		if entry.Hint != nil && entry.Hint.Folder == hint.Folder {
			return nil
		}
	}
	return s.recordLocked([]chat.Entry{{Hint: &hint}})
}

// Amend changes the parts of the summary that no entry records, such as the title.
func (s *Session) Amend(change func(*chat.Summary)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.deleted {
		return chat.NewProblem("problem.chatNotFound")
	}
	summary := s.file.Summary()
	change(&summary)
	if err := s.file.SetSummary(summary); err != nil {
		return err
	}
	s.chats.announcer.announce(s.summaryLocked())
	return nil
}

// Show adds a piece to the draft of the reply, and publishes it.
func (s *Session) Show(delta chat.Delta) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// After a wait, the reply begins anew.
	if delta.Wait != nil {
		s.draft = draft{}
	}
	s.draft.text.WriteString(delta.Text)
	s.draft.reasoning.WriteString(delta.Reasoning)
	s.draft.wait = delta.Wait
	s.draft.summarising = delta.Summarising
	s.publishLocked(chat.Event{Delta: &delta})
}

// Progress publishes how far a call has come.
func (s *Session) Progress(progress chat.Progress) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running[progress.CallID] = progress
	s.publishLocked(chat.Event{Progress: &progress})
}

// WhenModelLeft calls leave once the chat's model is no longer this one. It replaces any earlier such function.
func (s *Session) WhenModelLeft(model chat.Model, leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onModelChange = leave
	if s.file.Summary().Model != model {
		leave()
	}
}

// Files returns the files that are kept beside the chat.
func (s *Session) Files() store.Attachments { return s.file.Attachments() }

// Attachments returns the folder of [Session.Files].
func (s *Session) Attachments() string { return string(s.Files()) }

// Attach saves a file beside the chat, and returns its path.
func (s *Session) Attach(name string, data []byte) (string, error) { return s.Files().Save(name, data) }

// WriteTo writes a consistent copy of the chat's file.
func (s *Session) WriteTo(w io.Writer) (int64, error) { return s.file.WriteTo(w) }
