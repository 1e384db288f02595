package host

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/model/provider/retry"
)

const maxTitleLength = 120

// Chats takes the commands for chats. A chat is open, and locked against other
// processes, only while a command or a task holds it.
type Chats struct {
	host   *Host
	store  *store.Store
	policy retry.Policy
	asides bool // whether a model names the chats, and summarises their older calls

	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup
	idlers  sync.Map // by chat, the way to cancel what is done while it is idle
	begun   sync.Map // by chat, the witness that has announced its start

	indexing sync.Mutex
	surveyed bool // whether the index of words has been held against all chats; guarded by indexing

	mu        sync.Mutex
	open      map[string]*session
	announced map[string]chat.Summary // what clients have been told of each chat
	unindexed map[string]chat.Summary // those that have changed since the last search
	trashed   bool                    // whether this process has deleted a chat
}

func (c *Chats) close() {
	c.mu.Lock()
	c.end()
	trashed := c.trashed
	c.mu.Unlock()
	c.workers.Wait()
	c.endSessions()
	if trashed {
		c.purge(0)
	}
	c.store.Close()
}

// work runs a job that close waits for. It reports false if the host is closing.
func (c *Chats) work(job func()) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.life.Err() != nil {
		return false
	}
	c.workers.Go(job)
	return true
}

// wait runs a job that close waits for, and waits for it too.
func (c *Chats) wait(job func() error) error {
	done := make(chan error, 1)
	if !c.work(func() { done <- job() }) {
		return context.Canceled
	}
	return <-done
}

// with runs a command on an open chat.
func (c *Chats) with(id string, command func(*session) error) error {
	o, err := c.hold(id)
	if err != nil {
		return err
	}
	defer o.release()
	return command(o)
}

// A ChatOptions is how a new chat begins. An unset model or mode is the default.
type ChatOptions struct {
	// ID is set by callers that need it before the chat exists.
	ID string `json:"-"`
	// Name is a title that the user chose.
	Name string `json:"-"`
	// Folder is empty for a folder of the chat's own.
	Folder         string              `json:"folder"`
	Model          chat.Model          `json:"model"`
	Mode           chat.Mode           `json:"mode"`
	Instructions   string              `json:"-"`
	Extensions     []chat.OwnExtension `json:"-"`
	With           []string            `json:"-"`
	Container      string              `json:"-"`
	Without        []string            `json:"-"`
	Tour           bool                `json:"-"`
	chat.RunConfig `json:"-"`
}

// Start makes a chat, and begins its first task.
func (c *Chats) Start(setup ChatOptions, task UserMessage) (chat.Summary, error) {
	if err := cmp.Or(task.read(), c.host.expand(&task, setup.Folder, &setup)); err != nil {
		return chat.Summary{}, err
	}
	summary, err := c.summaryFor(setup, task.Prompt)
	if err != nil {
		return chat.Summary{}, err
	}
	o := c.join(summary.ID)
	defer o.release()
	o.mu.Lock()
	o.lead = task.lead
	o.file, err = c.store.Create(summary)
	o.mu.Unlock()
	if err != nil {
		return chat.Summary{}, err
	}
	task.attached, err = c.attach(o.file.Attachments(), task.uploads)
	if err != nil {
		return o.Summary(), err
	}
	if err := o.begin(task, task.entries(chat.Entry{Prompt: task.Prompt})...); err != nil {
		return o.Summary(), err
	}
	c.releaseHeld(task.uploads)
	if task.lead != nil {
		task.lead.enlist(o.id, o.latestTask())
	}
	return o.Summary(), nil
}

func (c *Chats) summaryFor(setup ChatOptions, prompt string) (chat.Summary, error) {
	model, mode, err := c.host.Defaults()
	if err != nil {
		return chat.Summary{}, err
	}
	now := time.Now()
	summary := chat.Summary{
		ID:           setup.ID,
		Title:        setup.Name,
		Named:        setup.Name != "",
		Created:      now,
		Updated:      now,
		State:        chat.StateIdle,
		Mode:         mode,
		Instructions: setup.Instructions,
		Container:    setup.Container,
		Tour:         setup.Tour,
		RunConfig:    setup.RunConfig,
		Extensions:   setup.Extensions,
		With:         setup.With,
		Without:      setup.Without,
	}
	if summary.ID == "" {
		summary.ID = chat.NewID()
	}
	if !summary.Named {
		summary.Title = workingTitle(prompt)
	}
	change, err := c.checked(
		chat.SettingsChange{Model: new(model.With(setup.Model)), Mode: setup.Mode, Folder: setup.Folder},
	)
	if err == nil && change.Folder == "" {
		change.Folder, err = newWorkspace(c.host.Profile.Workspaces, prompt, now)
	}
	summary.Apply(chat.Entry{Change: &change})
	return summary, err
}

// checkedDefaults fails if a new chat would have no model.
func (c *Chats) checkedDefaults() (chat.SettingsChange, error) {
	model, _, err := c.host.Defaults()
	if err != nil {
		return chat.SettingsChange{}, err
	}
	return c.checked(chat.SettingsChange{Model: &model})
}

// checked returns a change with its mode and folder in their proper form.
func (c *Chats) checked(change chat.SettingsChange) (_ chat.SettingsChange, err error) {
	if change.Mode != "" {
		change.Mode, err = chat.ParseMode(string(change.Mode))
		if err != nil {
			return change, err
		}
	}
	if change.Folder != "" {
		change.Folder, err = existingFolder(change.Folder)
		if err != nil {
			return change, err
		}
	}
	if change.Model == nil {
		return change, nil
	}
	if agent, ok := c.host.Models.Agent(change.Model.Provider); ok {
		change.Model = &chat.Model{Provider: agent.ID, Name: agent.Title} // it picks its own model
	}
	if change.Model.Provider == "" || change.Model.Name == "" {
		return change, chat.NewProblem("problem.noModel").Offer(chat.RemedyModel).
			Because(errors.New("connect one in the window, or set GANDER_PROVIDER and GANDER_MODEL"))
	}
	return change, c.host.Models.Remember(*change.Model)
}

// Change switches a chat's model, mode or folder, from its next step on.
func (c *Chats) Change(id string, change chat.SettingsChange) error {
	change, err := c.checked(change)
	if err != nil {
		return err
	}
	return c.with(id, func(o *session) error {
		change = change.Against(o.Summary())
		if change == (chat.SettingsChange{}) {
			return nil
		}
		return o.Record(chat.Entry{Change: &change})
	})
}

// ApplyExtensions gives a chat a setup's extensions, and its instructions and container unless those are empty.
func (c *Chats) ApplyExtensions(id string, setup ChatOptions) error {
	extensions := setup.Extensions
	return c.with(id, func(o *session) error {
		return o.amend(func(summary *chat.Summary) {
			summary.Instructions = cmp.Or(setup.Instructions, summary.Instructions)
			summary.Container = cmp.Or(setup.Container, summary.Container)
			kept := slices.DeleteFunc(slices.Clone(summary.Extensions), func(old chat.OwnExtension) bool {
				return slices.ContainsFunc(
					extensions,
					func(added chat.OwnExtension) bool { return strings.EqualFold(added.Name, old.Name) },
				)
			})
			summary.Extensions = slices.Concat(kept, extensions)
			summary.With = slices.Compact(slices.Sorted(slices.Values(slices.Concat(summary.With, setup.With))))
		})
	})
}

// SwitchExtension switches an extension on or off for one chat, from its next step on.
func (c *Chats) SwitchExtension(id, key string, on bool) error {
	return c.with(id, func(o *session) error {
		return o.amend(func(summary *chat.Summary) {
			summary.Without = slices.DeleteFunc(
				slices.Clone(summary.Without),
				func(other string) bool { return other == key },
			)
			if !on {
				summary.Without = append(summary.Without, key)
			}
		})
	})
}

// Rename gives a chat the user's own title.
func (c *Chats) Rename(id, title string) error {
	title = chat.Excerpt(title, maxTitleLength)
	if title == "" {
		return chat.NewProblem("problem.emptyTitle")
	}
	return c.with(id, func(o *session) error {
		return o.amend(func(summary *chat.Summary) { summary.Title, summary.Named = title, true })
	})
}

// Summary returns a chat without its history.
func (c *Chats) Summary(id string) (summary chat.Summary, err error) {
	err = c.with(id, func(o *session) error { summary = o.Summary(); return nil })
	return summary, err
}

// View returns a snapshot of a chat.
func (c *Chats) View(id string) (chat.View, error) {
	o, err := c.hold(id)
	if err != nil {
		return chat.View{}, err
	}
	defer o.release()
	return o.view(), nil
}

// Recent is [Chats.View] with only the [chat.Recent] of the history, so that a long chat opens as fast as a short one.
func (c *Chats) Recent(id string, turns int) (chat.View, error) {
	o := c.join(id)
	defer o.release()
	if view, ok := o.glance(turns); ok {
		return view, nil
	}
	view, err := c.View(id)
	entries := view.Entries
	view.Entries = chat.Recent(view.Summary, turns, func(yield func(chat.Entry) bool) {
		slices.Backward(entries)(func(_ int, entry chat.Entry) bool { return yield(entry) })
	})
	return view, err
}

// Attachment returns one of the files kept beside a chat.
func (c *Chats) Attachment(id, name string) ([]byte, error) {
	files, err := c.store.Attachments(id)
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(files, name)
}
