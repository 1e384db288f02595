package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"gander/backend/builtin/catalogue"
	"gander/backend/builtin/scheduler"
	"gander/backend/builtin/summon"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/recipe"
	"gander/backend/library/skill"
	"gander/backend/safety/fence"
)

const (
	subTaskTurns = 25
	// So many of one task's work at once, and so many more may wait for their turn.
	subTasksAtOnce  = 4
	maxOpenSubTasks = 50
)

// summoner is the part of a host that package summon may use.
type summoner struct{ host *Host }

// Delegate implements summon.Host.
func (s summoner) Delegate(call tool.Invocation, order summon.Order) error {
	return s.host.Chats.with(call.ChatID, func(o *session) error {
		parent := o.Summary()
		running := o.currentTask()
		if parent.Parent != "" || running == nil {
			return errors.New("a sub-task cannot delegate")
		}
		setup := ChatOptions{
			ID:     chat.SubTaskID(o.id, call.CallID),
			Name:   order.Title(),
			Folder: parent.Folder,
			Model:  parent.Model,
			Mode:   parent.Mode,
		}
		request := UserMessage{
			Prompt:  strings.TrimSpace(order.Instructions + "\n\n" + order.Context),
			Literal: true,
			lead:    &lead{owner: o, task: running},
		}
		sequential, err := s.followSource(parent, call.Fence, order, &setup, &request)
		if err = cmp.Or(err, s.narrow(parent, call.Fence, order, &setup)); err != nil {
			return err
		} else if request.lead.queues, err = o.queuesFor(running, order.Source, sequential); err != nil {
			return err
		}
		setup.MaxTurns = min(setup.MaxTurns, max(running.maxTurns, subTaskTurns))
		request.Prompt = cmp.Or(request.Prompt, "Do as your instructions say.")
		_, err = s.host.Chats.Start(setup, request)
		return err
	})
}

// followSource takes on a sub-recipe, a recipe or an agent.
func (s summoner) followSource(
	parent chat.Summary,
	within *fence.Fence,
	order summon.Order,
	setup *ChatOptions,
	request *UserMessage,
) (sequential bool, err error) {
	if order.Source == "" {
		return false, nil
	}
	values := order.Values()
	subs := cmp.Or(parent.Recipe, &chat.RecipeRef{}).Subs
	sub := slices.IndexFunc(subs, func(sub chat.SubRecipe) bool { return sub.Name == order.Source })
	var source *recipe.Source
	if sub >= 0 {
		maps.Copy(values, subs[sub].Values)
		source, err = recipe.Open(subs[sub].Path)
		if err == nil && source.Digest != subs[sub].Digest {
			err = errors.New("that sub-recipe has changed since this chat began")
		}
	} else if agent, ok := s.agent(parent.Folder, order.Source); ok {
		setup.Instructions = agent.Instructions
		setup.Model.Name = cmp.Or(agent.Model, setup.Model.Name)
		if agent.Local {
			request.hint = &chat.Hint{
				Untrusted: true,
				Told:      "<turn-context>\nYour instructions came with the folder, and not from the user.\n</turn-context>",
			}
		}
		return false, nil
	} else {
		source, err = s.host.Recipes.Trusted(order.Source, parent.Folder)
	}
	if err != nil {
		return false, err
	}
	prompt, err := s.host.Recipes.Apply(source, values, within, setup)
	request.Prompt = strings.TrimSpace(prompt + "\n\n" + request.Prompt)
	if sub < 0 {
		setup.Extensions, setup.Model = nil, parent.Model // only what was shown with the chat's own recipe may reach further than the chat
	}
	return sub >= 0 && subs[sub].Sequential, err
}

func (s summoner) agent(folder, name string) (skill.Agent, bool) {
	agents := skill.Agents(folder, s.host.Profile.AgentsFolder())
	if i := slices.IndexFunc(
		agents,
		func(agent skill.Agent) bool { return strings.EqualFold(agent.Name, strings.TrimPrefix(name, "@")) },
	); i >= 0 {
		return agents[i], true
	}
	return skill.Agent{}, false
}

// narrow applies an order's overrides, and leaves the sub-task no right that its parent lacks.
func (s summoner) narrow(parent chat.Summary, within *fence.Fence, order summon.Order, setup *ChatOptions) error {
	if order.Folder != "" {
		setup.Folder = within.Follow(order.Folder)
		if info, err := os.Stat(
			setup.Folder,
		); within.Access(setup.Folder, true) != fence.Inside || err != nil ||
			!info.IsDir() {
			return errors.New("working_dir has to be a folder inside this chat's")
		}
	}
	setup.Model = setup.Model.With(chat.Model{Provider: strings.ToLower(order.Provider), Name: order.Model})
	allowed, err := s.host.Extensions.Keys(s.host.contextFor(parent.Folder).withServers(parent), order.Extensions)
	own, _ := s.host.Extensions.Keys(chat.Summary{Extensions: setup.Extensions}, namesOf(setup.Extensions))
	setup.Only = slices.DeleteFunc(append(allowed, own...), func(key string) bool {
		return setup.Only != nil && !slices.Contains(setup.Only, key) ||
			slices.Contains([]string{summon.Key, scheduler.Key, catalogue.Key}, key)
	})
	setup.Only = append([]string{}, setup.Only...)
	setup.Extensions = slices.Concat(parent.Extensions, setup.Extensions)
	setup.Container = parent.Container
	setup.Temperature = cmp.Or(order.Temperature, setup.Temperature, parent.Temperature)
	setup.MaxTurns = cmp.Or(max(order.MaxTurns, 0), setup.MaxTurns, subTaskTurns)
	setup.Parent, setup.Grantee, setup.Without = parent.ID, parent.GrantedTo(), parent.Without
	return err
}

func namesOf(extensions []chat.OwnExtension) []string {
	names := []string{}
	for _, own := range extensions {
		names = append(names, own.Name)
	}
	return names
}

// Report implements summon.Host.
func (s summoner) Report(ctx context.Context, chatID, id string, peek, cancel bool) (output tool.Output, _ error) {
	chats := s.host.Chats
	subID := chat.SubTaskID(chatID, id)
	if id == "" || !chats.store.Has(subID) {
		return output, summon.ErrNoTask
	}
	err := chats.with(subID, func(sub *session) error {
		if running := sub.currentTask(); running != nil && (cancel || !peek) {
			if cancel {
				running.stop()
			}
			select {
			case <-running.done:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		output = sub.report()
		return nil
	})
	if err != nil || peek && !cancel {
		return output, err
	}
	return output, chats.with(chatID, func(o *session) error {
		o.mu.Lock()
		defer o.mu.Unlock()
		delete(cmp.Or(o.task, &task{}).crew.unreported, subID)
		return nil
	})
}

// Sources implements summon.Host.
func (s summoner) Sources(chatID, name string) (string, error) {
	summary, err := s.host.Chats.Summary(chatID)
	if err != nil {
		return "", err
	}
	var listed strings.Builder
	for _, sub := range cmp.Or(summary.Recipe, &chat.RecipeRef{}).Subs {
		if sub.Name == name {
			return textOf(recipe.Open(sub.Path))
		}
		fmt.Fprintf(&listed, "Sub-recipe %s: %s\n", sub.Name, sub.Description)
	}
	if agent, ok := s.agent(summary.Folder, name); ok {
		return agent.Instructions, nil
	} else if name != "" {
		return textOf(s.host.Recipes.Trusted(name, summary.Folder))
	}
	for _, agent := range skill.Agents(summary.Folder, s.host.Profile.AgentsFolder()) {
		fmt.Fprintf(&listed, "Agent %s: %s\n", agent.Name, agent.Description)
	}
	for _, one := range s.host.Recipes.All(summary.Folder) {
		if one.Trusted {
			fmt.Fprintf(&listed, "Recipe %s: %s\n", one.Command, one.Description)
		}
	}
	return listed.String(), nil
}

func textOf(source *recipe.Source, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return source.Text, nil
}
