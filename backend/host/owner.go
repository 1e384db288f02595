package host

import (
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"gander/backend/chat"
	"gander/backend/history/store"
)

// A session is the one holder of an open chat in this process. All of a chat's
// events are published under its lock, so a view and its Seq always agree.
type session struct {
	id    string
	chats *Chats
	holds int   // guarded by chats.mu
	lead  *lead // set from the start, while it is a sub-task at work

	mu              sync.Mutex
	file            *store.File
	deleted         bool      // file is closed, and serves only those who still look at it
	task            *task     // nil while the chat is idle
	latest          *task     // stays when that has ended
	stirred         time.Time // when it last had news
	restoring       bool      // changes are being undone, and no task may begin
	text, reasoning strings.Builder
	wait            *chat.Wait
	summarising     bool
	leaveModel      func() // ends the latest request
	running         map[string]chat.Progress
}

// hold returns a chat's owner, and keeps the chat open and locked until release.
func (c *Chats) hold(id string) (*session, error) {
	o := c.join(id)
	if err := o.open(); err != nil {
		o.release()
		return nil, err
	}
	return o, nil
}

func (c *Chats) join(id string) *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open[id] == nil {
		c.open[id] = &session{id: id, chats: c, running: map[string]chat.Progress{}}
	}
	c.open[id].holds++
	return c.open[id]
}

func (o *session) release() {
	o.chats.mu.Lock()
	defer o.chats.mu.Unlock()
	o.holds--
	if o.holds > 0 {
		return
	}
	delete(o.chats.open, o.id)
	if o.file != nil {
		o.file.Close()
	}
}

func (o *session) open() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.file != nil && !o.deleted {
		return nil
	}
	file, err := o.chats.store.Open(o.id)
	if err != nil {
		return err
	}
	o.file, o.deleted = file, false
	// The lock was free, so whoever was working on the chat has died.
	closing := o.abandonedAppCalls()
	if o.file.Summary().State == chat.StateWorking {
		closing = append(closing, o.interrupted()...)
	}
	if closing == nil {
		return nil
	}
	if err := o.record(closing); err != nil {
		slog.Warn("interrupted work was not closed", "chat", o.id, "error", err)
	}
	return nil
}

// trash deletes the chat under its lock, so that no other holder writes to it afterwards.
func (o *session) trash() error {
	// A chat that cannot be read can still be deleted, but not one that another process is working on.
	if err := o.open(); chat.IsProblem(err, "problem.chatBusy") {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.task != nil || o.restoring {
		return chat.NewProblem("problem.chatWorking")
	}
	o.deleted = true
	if o.file != nil {
		o.file.Close() // Windows moves no folder with an open file
	}
	if err := o.chats.store.Trash(o.id); err != nil {
		return err
	}
	o.chats.announceRemoval(o.id)
	return nil
}

// Summary returns the chat without its history.
func (o *session) Summary() chat.Summary {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.summary()
}

func (o *session) summary() chat.Summary {
	summary := o.file.Summary()
	if summary.State == chat.StateWorking && o.task == nil {
		summary.State = chat.StateFailed // the end of the task could not be written
	}
	return summary
}

// Entries implements agent.Transcript.
func (o *session) Entries() []chat.Entry {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.file.Entries()
}

// Record implements agent.Transcript.
func (o *session) Record(entries ...chat.Entry) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.record(entries)
}

func (o *session) record(entries []chat.Entry) error {
	if o.deleted {
		return chat.NewProblem("problem.chatNotFound")
	}
	changed, err := o.file.Append(entries)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		o.announce(entry)
	}
	if changed {
		o.chats.announce(o.summary())
	}
	return nil
}

func (o *session) announce(entry chat.Entry) {
	switch {
	case entry.Result != nil:
		delete(o.running, entry.Result.CallID)
	case entry.Change != nil && entry.Change.Model != nil && o.leaveModel != nil:
		o.leaveModel()
	case entry.Context != "", entry.Reply != nil, entry.End != nil:
		o.clearDraft()
		clear(o.running)
	}
	o.publish(chat.Event{Entry: &entry})
}

// whenModelLeft calls leave once the chat's model is no longer this one.
func (o *session) whenModelLeft(model chat.Model, leave func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.leaveModel = leave
	if o.file.Summary().Model != model {
		leave()
	}
}

// Show implements agent.Transcript.
func (o *session) Show(delta chat.Delta) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if delta.Wait != nil {
		o.clearDraft()
	}
	o.text.WriteString(delta.Text)
	o.reasoning.WriteString(delta.Reasoning)
	o.wait, o.summarising = delta.Wait, delta.Summarising
	o.publish(chat.Event{Delta: &delta})
}

func (o *session) clearDraft() {
	o.text.Reset()
	o.reasoning.Reset()
	o.wait, o.summarising = nil, false
}

// Progress implements gate.Chat.
func (o *session) Progress(progress chat.Progress) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.running[progress.CallID] = progress
	o.publish(chat.Event{Progress: &progress})
}

// Attach implements gate.Chat.
func (o *session) Attach(name string, data []byte) (string, error) {
	return o.file.Attachments().Save(name, data)
}

// Attachments implements gate.Chat.
func (o *session) Attachments() string { return string(o.file.Attachments()) }

// amend changes what no entry records.
func (o *session) amend(change func(*chat.Summary)) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.deleted {
		return chat.NewProblem("problem.chatNotFound")
	}
	summary := o.file.Summary()
	change(&summary)
	if err := o.file.SetSummary(summary); err != nil {
		return err
	}
	o.chats.announce(o.summary())
	return nil
}

func (o *session) view() chat.View {
	o.mu.Lock()
	defer o.mu.Unlock()
	return chat.View{
		Seq:     o.chats.host.Events.Seq(),
		Summary: o.summary(),
		Entries: o.file.Entries(),
		Draft: chat.Delta{
			Text:        o.text.String(),
			Reasoning:   o.reasoning.String(),
			Wait:        o.wait,
			Summarising: o.summarising,
		},
		Running: slices.Collect(maps.Values(o.running)),
	}
}

func (o *session) glance(turns int) (chat.View, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.file != nil {
		return chat.View{}, false
	}
	view, ok := o.chats.store.ReadRecent(o.id, turns)
	view.Seq = o.chats.host.Events.Seq()
	return view, ok
}

func (o *session) publish(event chat.Event) {
	event.ChatID = o.id
	o.stirred = time.Now()
	o.chats.host.Events.Publish(event)
}
