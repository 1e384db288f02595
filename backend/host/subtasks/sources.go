package subtasks

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"gander/backend/chat"
	"gander/backend/library/recipe"
	"gander/backend/library/skill"
)

// followSource sets a sub-task up by the source that its order names: a sub-recipe, an agent or a recipe.
func (d *Delegator) followSource(sub *delegation) error {
	name := sub.order.Source
	if name == "" {
		return nil
	}
	for _, subRecipe := range subRecipesOf(sub.parent) {
		if subRecipe.Name == name {
			return d.followSubRecipe(sub, subRecipe)
		}
	}
	if agent, ok := d.findAgent(sub.parent.Folder, name); ok {
		sub.followAgent(agent)
		return nil
	}
	source, err := d.deps.Recipes.Trusted(name, sub.parent.Folder)
	if err != nil {
		return err
	}
	err = d.applyRecipe(sub, source, sub.order.Values())
	// Only what was shown with the chat's own recipe may reach further than the chat.
	sub.options.Extensions = nil
	sub.options.Model = sub.parent.Model
	return err
}

func (d *Delegator) followSubRecipe(sub *delegation, subRecipe chat.SubRecipe) error {
	source, err := recipe.Open(subRecipe.Path)
	if err != nil {
		return err
	}
	if source.Digest != subRecipe.Digest {
		return errors.New("that sub-recipe has changed since this chat began")
	}
	values := sub.order.Values()
	maps.Copy(values, subRecipe.Values)
	sub.sequential = subRecipe.Sequential
	return d.applyRecipe(sub, source, values)
}

func (d *Delegator) applyRecipe(sub *delegation, source *recipe.Source, values map[string]string) error {
	text, err := d.deps.Recipes.Apply(source, values, sub.fence, &sub.options)
	sub.message.Prompt = strings.TrimSpace(text + "\n\n" + sub.message.Prompt)
	return err
}

func (sub *delegation) followAgent(agent skill.Agent) {
	sub.options.Instructions = agent.Instructions
	sub.options.Model.Name = cmp.Or(agent.Model, sub.options.Model.Name)
	if agent.Local {
		sub.message.Hint = &chat.Hint{
			Untrusted: true,
			Told:      chat.TurnContext("Your instructions came with the folder, and not from the user."),
		}
	}
}

func subRecipesOf(summary chat.Summary) []chat.SubRecipe {
	if summary.Recipe == nil {
		return nil
	}
	return summary.Recipe.Subs
}

func (d *Delegator) findAgent(folder, name string) (skill.Agent, bool) {
	for _, agent := range skill.Agents(folder, d.deps.AgentsFolder) {
		if strings.EqualFold(agent.Name, strings.TrimPrefix(name, "@")) {
			return agent, true
		}
	}
	return skill.Agent{}, false
}

// Sources lists what a chat can delegate to. Given a name, it returns the text of that source instead.
func (d *Delegator) Sources(chatID, name string) (string, error) {
	summary, err := d.deps.Chats.Summary(chatID)
	if err != nil {
		return "", err
	}
	var list strings.Builder
	for _, subRecipe := range subRecipesOf(summary) {
		if subRecipe.Name == name {
			return textOf(recipe.Open(subRecipe.Path))
		}
		fmt.Fprintf(&list, "Sub-recipe %s: %s\n", subRecipe.Name, subRecipe.Description)
	}
	if agent, ok := d.findAgent(summary.Folder, name); ok {
		return agent.Instructions, nil
	}
	if name != "" {
		return textOf(d.deps.Recipes.Trusted(name, summary.Folder))
	}
	for _, agent := range skill.Agents(summary.Folder, d.deps.AgentsFolder) {
		fmt.Fprintf(&list, "Agent %s: %s\n", agent.Name, agent.Description)
	}
	for _, listing := range d.deps.Recipes.All(summary.Folder) {
		if listing.Trusted {
			fmt.Fprintf(&list, "Recipe %s: %s\n", listing.Command, listing.Description)
		}
	}
	return list.String(), nil
}

func textOf(source *recipe.Source, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return source.Text, nil
}
