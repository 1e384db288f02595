// Package commands lists the slash commands of recipes and skills, and expands the messages that use one
// or that name an agent with "@".
package commands

import (
	"fmt"
	"os"
	"strings"
	"unicode"

	"gander/backend/chat"
	"gander/backend/host/foldercontext"
	"gander/backend/host/recipes"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/library/recipe"
	"gander/backend/library/skill"
	"gander/backend/platform/secret"
)

// An Expander knows the commands of each folder.
type Expander struct {
	Recipes *recipes.Library
	Folders foldercontext.Loader
	Secrets *secret.Store
	// AgentsFolder holds the user's own definitions of agents.
	AgentsFolder string
}

// A Command is a recipe's or a skill's, for the menu that a slash opens.
type Command struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	About string `json:"about"`
	// Recipe is the ref of the command's recipe, and is empty for a skill.
	Recipe string `json:"recipe"`
}

// List returns the commands of a folder.
func (e Expander) List(folder string) []Command {
	var list []Command
	for _, one := range e.Recipes.All(folder) {
		if one.Problem == nil {
			list = append(list, Command{Name: one.Command, Title: one.Title, About: one.Description, Recipe: one.Ref})
		}
	}
	for _, one := range e.Folders.UsableSkills(folder) {
		title := strings.TrimSpace(one.Name + " " + one.Hint)
		list = append(list, Command{Name: one.Name, Title: title, About: one.Description})
	}
	return list
}

// ExpandFirst expands the first message of a chat. If that is a recipe's command, the chat follows the recipe.
func (e Expander) ExpandFirst(text string, options *session.ChatOptions) (tasks.Expansion, error) {
	found, err := e.resolve(text, options.Folder)
	if err != nil || found.recipe == nil {
		return tasks.Expansion{Hint: found.hint}, err
	}
	message, err := e.Recipes.ApplyAsShown(found.recipe, found.values, options)
	return tasks.Expansion{Prompt: message}, err
}

// ExpandLater expands a message in a chat that has begun. If that is a recipe's command, the model is told the recipe.
func (e Expander) ExpandLater(text, folder string) (tasks.Expansion, error) {
	found, err := e.resolve(text, folder)
	if err != nil || found.recipe == nil {
		return tasks.Expansion{Hint: found.hint}, err
	}
	brought := session.ChatOptions{Folder: folder}
	message, err := e.Recipes.Apply(found.recipe, found.values, nil, &brought)
	if err != nil {
		return tasks.Expansion{}, err
	}
	told := strings.TrimSpace("That command stands for this:\n\n" + brought.Instructions + "\n\n" + message)
	return tasks.Expansion{Hint: &chat.Hint{Told: told, Recipe: brought.Recipe}, Brought: &brought}, nil
}

// A target is what a message names: a recipe with its values, or a skill or an agent as a hint, or nothing.
type target struct {
	recipe *recipe.Source
	values map[string]string
	hint   *chat.Hint
}

func (e Expander) resolve(text, folder string) (target, error) {
	typed, isCommand := strings.CutPrefix(strings.TrimSpace(text), "/")
	if !isCommand {
		return target{hint: e.agentHint(typed, folder)}, nil
	}
	name := typed[:strings.IndexFunc(typed+" ", unicode.IsSpace)]
	rest := typed[len(name):]
	source, err := e.Recipes.Trusted(name, folder)
	if chat.IsProblem(err, "problem.recipeMissing") {
		return target{hint: e.skillHint(name, rest, folder)}, nil
	}
	if err != nil {
		return target{}, err
	}
	values, err := source.Arguments(rest)
	return target{recipe: source, values: values}, err
}

// skillHint returns the text of a skill. It returns nil if there is none of that name, which may then be a path.
func (e Expander) skillHint(name, rest, folder string) *chat.Hint {
	found := skill.Named(e.Folders.UsableSkills(folder), name)
	if found == nil {
		return nil
	}
	return &chat.Hint{
		Skill:     found.Name,
		Told:      e.Secrets.Redact(found.Load(rest)),
		Untrusted: found.Origin == skill.OriginFolder,
	}
}

// agentHint tells the model of an agent that a message names with "@". It returns nil if the message names none.
func (e Expander) agentHint(message, folder string) *chat.Hint {
	if !strings.Contains(message, "@") {
		return nil
	}
	if folder == "" {
		// Without a home folder, only the agents in Gander's own folder are found.
		folder, _ = os.UserHomeDir()
	}
	const note = "The user asks for the agent %q. Call delegate with that as its source."
	for _, agent := range skill.Agents(folder, e.AgentsFolder) {
		for word := range strings.FieldsSeq(message) {
			if strings.EqualFold(strings.TrimRight(word, ".,:;!?"), "@"+agent.Name) {
				return &chat.Hint{Told: chat.TurnContext(fmt.Sprintf(note, agent.Name))}
			}
		}
	}
	return nil
}
