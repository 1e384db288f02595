package host

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"gander/backend/builtin/skills"
	"gander/backend/builtin/summon"
	"gander/backend/builtin/window"
	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/library/recipe"
	"gander/backend/library/skill"
	"gander/backend/safety/fence"
)

// Render fills in a recipe's values. within is nil if they are the user's own.
func (r *Recipes) Render(
	source *recipe.Source,
	values map[string]string,
	folder string,
	within *fence.Fence,
) (recipe.Recipe, error) {
	return source.Render(values, r.readerFor(folder, within))
}

// Apply makes a setup follow a recipe, and returns its first message, if it has one.
func (r *Recipes) Apply(
	source *recipe.Source,
	values map[string]string,
	within *fence.Fence,
	setup *ChatOptions,
) (string, error) {
	filled, err := r.Render(source, values, setup.Folder, within)
	if err != nil {
		return "", err
	}
	setup.Name = cmp.Or(setup.Name, filled.Title)
	setup.Instructions = strings.TrimSpace(filled.Instructions + "\n\n" + setup.Instructions)
	setup.Temperature = filled.Settings.Temperature
	setup.MaxTurns = filled.Settings.MaxTurns
	setup.Recipe = &chat.RecipeRef{
		Title:      filled.Title,
		Activities: filled.Activities,
		Schema:     filled.Schema,
		Retry:      (*chat.Retry)(filled.Retry),
	}
	// A recipe that was written for a service which this user lacks runs on their usual model.
	wanted := chat.Model{Provider: strings.ToLower(filled.Settings.Provider), Name: filled.Settings.Model}
	if wanted.Name != "" && (wanted.Provider == "" || r.host.Models.IsConnected(wanted.Provider)) {
		setup.Model = setup.Model.With(wanted)
	}
	if filled.Extensions != nil {
		keys, own, err := r.host.Extensions.Select(filled.Extensions)
		setup.Only = slices.Concat(keys, []string{window.Key, skills.Key})
		setup.Extensions = append(setup.Extensions, own...)
		if err != nil {
			return "", err
		}
	}
	for _, sub := range filled.SubRecipes {
		if err := setup.AddSubRecipe(sub); err != nil {
			return "", err
		}
	}
	return filled.Prompt, nil
}

// applyAsShown is [Recipes.Apply] for a setup whose model the user has before them.
// If that is on this computer, the recipe's own does not take the chat elsewhere.
func (r *Recipes) applyAsShown(source *recipe.Source, values map[string]string, setup *ChatOptions) (string, error) {
	usual, _, _ := r.host.Defaults() // Starting the chat reports that.
	picked := setup.Model
	prompt, err := r.Apply(source, values, nil, setup)
	shown := usual.With(picked)
	if shown.Name != "" && !r.host.Models.Facts(shown).Hosted && r.host.Models.Facts(usual.With(setup.Model)).Hosted {
		setup.Model = picked
	}
	return prompt, err
}

// AddSubRecipe lets a chat that has a recipe delegate to another, as that is now.
func (s *ChatOptions) AddSubRecipe(sub recipe.SubRecipe) error {
	source, err := recipe.Open(sub.Path)
	if err != nil {
		return err
	}
	about := []string{cmp.Or(sub.Description, source.Shown.Description)}
	for _, parameter := range source.Shown.Parameters {
		if _, fixed := sub.Values[parameter.Key]; !fixed {
			about = append(about, "(parameter "+parameter.Key+": "+parameter.Description+")")
		}
	}
	s.Recipe.Subs = append(
		s.Recipe.Subs,
		chat.SubRecipe{
			Name:        sub.Name,
			Path:        sub.Path,
			Description: strings.Join(about, " "),
			Digest:      source.Digest,
			Values:      sub.Values,
			Sequential:  sub.Sequential,
		},
	)
	if s.Only != nil {
		s.Only = append(s.Only, summon.Key)
	}
	return nil
}

// Launch makes a chat from a recipe. If that has no first message, the chat waits for the user's.
func (r *Recipes) Launch(name string, values map[string]string, setup ChatOptions) (chat.Summary, error) {
	source, err := r.Trusted(name, setup.Folder)
	if err != nil {
		return chat.Summary{}, err
	}
	prompt, err := r.applyAsShown(source, values, &setup)
	if err != nil {
		return chat.Summary{}, err
	} else if strings.TrimSpace(prompt) != "" {
		return r.host.Chats.Start(setup, UserMessage{Prompt: prompt, Literal: true})
	}
	summary, err := r.host.Chats.summaryFor(setup, setup.Name)
	if err != nil {
		return chat.Summary{}, err
	}
	return summary, r.host.Chats.create(&summary, func(store.Attachments) ([]chat.Entry, error) { return nil, nil })
}

// expand acts on a message that begins with the command of a recipe or a skill. setup is nil in a chat that has begun.
func (h *Host) expand(task *UserMessage, folder string, setup *ChatOptions) error {
	typed, isCommand := strings.CutPrefix(strings.TrimSpace(task.Prompt), "/")
	if task.Literal {
		return nil
	} else if !isCommand {
		task.hint = h.mentioned(typed, folder)
		return nil
	}
	name := typed[:strings.IndexFunc(typed+" ", unicode.IsSpace)]
	source, err := h.Recipes.Trusted(name, folder)
	if chat.IsProblem(err, "problem.recipeMissing") {
		// If it is no skill either, it may be a path.
		if found := skill.Named(h.usable(h.Skills(folder)), name); found != nil {
			task.hint = &chat.Hint{
				Skill:     found.Name,
				Told:      h.Secrets.Redact(found.Load(typed[len(name):])),
				Untrusted: found.Origin == skill.OriginFolder,
			}
		}
		return nil
	} else if err != nil {
		return err
	}
	values, err := source.Arguments(typed[len(name):])
	if err != nil {
		return err
	} else if setup != nil {
		prompt, err := h.Recipes.applyAsShown(source, values, setup)
		task.Prompt = cmp.Or(prompt, task.Prompt)
		return err
	}
	brought := ChatOptions{Folder: folder}
	prompt, err := h.Recipes.Apply(source, values, nil, &brought)
	task.brought = &brought
	task.hint = &chat.Hint{
		Told:   strings.TrimSpace("That command stands for this:\n\n" + brought.Instructions + "\n\n" + prompt),
		Recipe: brought.Recipe,
	}
	return err
}

// takeOn gives a chat that has begun the extensions and sub-recipes of a recipe that was typed into it. It loses none of its own.
func (o *session) takeOn(brought *ChatOptions) error {
	if brought == nil {
		return nil
	}
	return o.amend(func(summary *chat.Summary) {
		for _, own := range brought.Extensions {
			if !slices.ContainsFunc(
				summary.Extensions,
				func(other chat.OwnExtension) bool { return other.Name == own.Name },
			) {
				summary.Extensions = append(slices.Clip(summary.Extensions), own)
			}
		}
		if summary.Only != nil {
			summary.Only = slices.Compact(slices.Sorted(slices.Values(slices.Concat(summary.Only, brought.Only))))
		}
		if subs := brought.Recipe.Subs; subs != nil {
			brief := *cmp.Or(summary.Recipe, &chat.RecipeRef{Title: brought.Recipe.Title})
			others := slices.DeleteFunc(slices.Clone(brief.Subs), func(old chat.SubRecipe) bool {
				return slices.ContainsFunc(subs, func(sub chat.SubRecipe) bool { return sub.Name == old.Name })
			})
			brief.Subs = slices.Concat(others, subs)
			summary.Recipe = &brief
		}
	})
}

// mentioned tells the model of an agent that a message names with "@".
func (h *Host) mentioned(message, folder string) *chat.Hint {
	if !strings.Contains(message, "@") {
		return nil
	} else if folder == "" {
		folder, _ = os.UserHomeDir() // then only Gander's own are found
	}
	for _, agent := range skill.Agents(folder, h.Profile.AgentsFolder()) {
		if slices.ContainsFunc(
			strings.Fields(message),
			func(word string) bool { return strings.EqualFold(strings.TrimRight(word, ".,:;!?"), "@"+agent.Name) },
		) {
			return &chat.Hint{
				Told: fmt.Sprintf(
					"<turn-context>\nThe user asks for the agent %q. Call delegate with that as its source.\n</turn-context>",
					agent.Name,
				),
			}
		}
	}
	return nil
}

// A Command is a recipe's or a skill's, for the menu that a slash opens.
type Command struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	About string `json:"about"`
	// Recipe is the ref of one.
	Recipe string `json:"recipe"`
}

// Commands lists those of a folder.
func (h *Host) Commands(folder string) (commands []Command) {
	for _, one := range h.Recipes.All(folder) {
		if one.Problem == nil {
			commands = append(commands, Command{one.Command, one.Title, one.Description, one.Ref})
		}
	}
	for _, one := range h.usable(h.Skills(folder)) {
		commands = append(
			commands,
			Command{Name: one.Name, Title: strings.TrimSpace(one.Name + " " + one.Hint), About: one.Description},
		)
	}
	return commands
}
