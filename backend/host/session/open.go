package session

import (
	"log/slog"
	"slices"

	"gander/backend/chat"
	"gander/backend/safety/undo"
)

// openFile opens the chat's file unless it is open, and closes the work that a crash has left unfinished in it.
func (s *Session) openFile() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file != nil && !s.deleted {
		return nil
	}
	file, err := s.chats.deps.Store.Open(s.id)
	if err != nil {
		return err
	}
	s.file = file
	s.deleted = false

	// The file's lock was free, so any process that was working on the chat has died.
	closing := s.abandonedAppCallsLocked()
	if s.file.Summary().State == chat.StateWorking {
		closing = append(closing, s.interruptedTaskLocked()...)
	}
	if closing == nil {
		return nil
	}
	if err := s.recordLocked(closing); err != nil {
		slog.Warn("interrupted work was not closed", "chat", s.id, "error", err)
	}
	return nil
}

// abandonedAppCallsLocked returns the entries that close the calls of apps whose process died.
func (s *Session) abandonedAppCallsLocked() []chat.Entry {
	var closing []chat.Entry
	for _, entry := range chat.OpenAppCalls(s.file.Entries()) {
		s.chats.deps.Undo.Recover()
		closing = append(closing, chat.CloseAppCall(s.file.Entries(), entry))
		closing = append(closing, s.ChangedEntries(entry.Seq)...)
	}
	return closing
}

// interruptedTaskLocked returns the entries that close a task whose process died.
func (s *Session) interruptedTaskLocked() []chat.Entry {
	entries := s.file.Entries()
	opening := 0
	for _, entry := range entries {
		if entry.Prompt != "" || entry.Resume != nil {
			opening = entry.Seq
		}
	}
	s.chats.deps.Undo.Recover()
	closing := chat.Interruption(entries)
	return slices.Insert(closing, len(closing)-1, s.ChangedEntries(opening)...)
}

// ChangedEntries returns the entry that says how many files were changed by the work that an entry opened.
// It returns none if no file has changed.
func (s *Session) ChangedEntries(opening int) []chat.Entry {
	changes, err := s.chats.deps.Undo.Changes(undo.Set{Chat: s.id, Seq: opening})
	if err != nil {
		return []chat.Entry{{Notice: chat.NewProblem("problem.notRecorded").Because(err)}}
	}
	if len(changes) == 0 {
		return nil
	}
	return []chat.Entry{{Changed: &chat.FilesChanged{Set: opening, Count: len(changes)}}}
}
