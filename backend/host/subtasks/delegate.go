// Package subtasks starts the sub-tasks that a model delegates to, and reports how they went.
// It is what the tools of package summon call.
package subtasks

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"gander/backend/builtin/catalogue"
	"gander/backend/builtin/scheduler"
	"gander/backend/builtin/summon"
	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/tool"
	"gander/backend/host/foldercontext"
	"gander/backend/host/recipes"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/safety/fence"
)

// defaultMaxTurns is a sub-task's limit if neither its order nor its recipe gives one.
const defaultMaxTurns = 25

// withheldExtensions are those that no sub-task gets.
var withheldExtensions = []string{summon.Key, scheduler.Key, catalogue.Key}

// Deps are what a delegator needs.
type Deps struct {
	Chats           *session.Chats
	Tasks           *tasks.Runner
	Recipes         *recipes.Library
	Folders         foldercontext.Loader
	ExtensionConfig *config.Store
	// AgentsFolder holds the user's own definitions of agents.
	AgentsFolder string
}

// A Delegator starts sub-tasks. Each is a chat of its own that works for a task of another chat.
type Delegator struct{ deps Deps }

// NewDelegator returns a delegator.
func NewDelegator(deps Deps) *Delegator { return &Delegator{deps: deps} }

// A delegation is a sub-task that is being set up.
type delegation struct {
	order  summon.Order
	parent chat.Summary
	// fence is that of the call which gave the order.
	fence   *fence.Fence
	options session.ChatOptions
	message tasks.UserMessage
	// sequential is set for a sub-recipe that runs one at a time.
	sequential bool
}

// Delegate starts a sub-task for the task that made a call.
func (d *Delegator) Delegate(call tool.Invocation, order summon.Order) error {
	s, err := d.deps.Chats.Hold(call.ChatID)
	if err != nil {
		return err
	}
	defer s.Release()
	parent := s.Summary()
	task := s.Task()
	if parent.Parent != "" || task == nil {
		return errors.New("a sub-task cannot delegate")
	}
	sub := &delegation{
		order:  order,
		parent: parent,
		fence:  call.Fence,
		options: session.ChatOptions{
			ID:     chat.SubTaskID(s.ID(), call.CallID),
			Name:   order.Title(),
			Folder: parent.Folder,
			Model:  parent.Model,
			Mode:   parent.Mode,
		},
		message: tasks.UserMessage{
			Prompt:  strings.TrimSpace(order.Instructions + "\n\n" + order.Context),
			Literal: true,
		},
	}
	if err := d.followSource(sub); err != nil {
		return err
	}
	if err := d.restrict(sub); err != nil {
		return err
	}
	sub.message.Parent, err = s.AsParent(task, order.Source, sub.sequential)
	if err != nil {
		return err
	}
	sub.options.MaxTurns = min(sub.options.MaxTurns, max(task.MaxTurns, defaultMaxTurns))
	sub.message.Prompt = cmp.Or(sub.message.Prompt, "Do as your instructions say.")
	_, err = d.deps.Tasks.Start(sub.options, sub.message)
	return err
}

// restrict applies an order's overrides, and leaves the sub-task no right that its parent lacks.
func (d *Delegator) restrict(sub *delegation) error {
	order := sub.order
	parent := sub.parent
	options := &sub.options
	if order.Folder != "" {
		options.Folder = sub.fence.Follow(order.Folder)
		info, err := os.Stat(options.Folder)
		if err != nil || !info.IsDir() || sub.fence.Access(options.Folder, true) != fence.Inside {
			return errors.New("working_dir has to be a folder inside this chat's")
		}
	}
	keys, err := d.allowedExtensions(sub)
	if err != nil {
		return err
	}
	options.Only = keys
	options.Model = options.Model.With(chat.Model{Provider: strings.ToLower(order.Provider), Name: order.Model})
	options.Extensions = slices.Concat(parent.Extensions, options.Extensions)
	options.Container = parent.Container
	options.Temperature = cmp.Or(order.Temperature, options.Temperature, parent.Temperature)
	options.MaxTurns = cmp.Or(max(order.MaxTurns, 0), options.MaxTurns, defaultMaxTurns)
	options.Parent = parent.ID
	options.Grantee = parent.GrantedTo()
	options.Without = parent.Without
	return nil
}

// allowedExtensions returns the keys of the extensions that a sub-task gets: those of its parent's that the order
// names, and those that its sub-recipe brings. The result is never nil, which would allow all.
func (d *Delegator) allowedExtensions(sub *delegation) ([]string, error) {
	parent := d.deps.Folders.Load(sub.parent.Folder).WithServers(sub.parent)
	inherited, err := d.deps.ExtensionConfig.Keys(parent, sub.order.Extensions)
	if err != nil {
		return nil, err
	}
	names := []string{}
	for _, own := range sub.options.Extensions {
		names = append(names, own.Name)
	}
	// Each name is known, since it comes from the same list.
	brought, _ := d.deps.ExtensionConfig.Keys(chat.Summary{Extensions: sub.options.Extensions}, names)

	keys := []string{}
	for _, key := range slices.Concat(inherited, brought) {
		recipeAllows := sub.options.Only == nil || slices.Contains(sub.options.Only, key)
		if recipeAllows && !slices.Contains(withheldExtensions, key) {
			keys = append(keys, key)
		}
	}
	return keys, nil
}
