package cli

import (
	"fmt"
	"strings"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/host/recipes"
	"gander/backend/host/session"
	"gander/backend/library/recipe"
	"gander/backend/platform/profile"
)

func (f *runFlags) values() map[string]string {
	values := map[string]string{}
	for _, pair := range f.params {
		// The check of the flags has made sure that each pair has its "=".
		key, value, _ := strings.Cut(pair, "=")
		values[key] = value
	}
	return values
}

// applyRecipe sets a chat up as the recipe says, and returns the first message.
// To name a recipe here is to say yes to it.
func (f *runFlags) applyRecipe(h *host.Host, setup *session.ChatOptions) (string, error) {
	source, err := recipe.Find(f.recipe, setup.Folder, h.Profile.RecipesFolder())
	if err != nil {
		return "", err
	}
	prompt, err := h.Recipes.Apply(source, f.values(), nil, setup)
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(prompt) == "" {
		return "", chat.NewProblem("problem.recipeNoPrompt")
	}
	for _, name := range f.subRecipes {
		sub, err := recipe.Find(name, setup.Folder, h.Profile.RecipesFolder())
		if err == nil {
			err = recipes.AddSubRecipe(setup, recipe.SubRecipe{Name: recipe.Name(name), Path: sub.Path})
		}
		if err != nil {
			return "", err
		}
	}
	return prompt, nil
}

// showRecipe prints the recipe, explained or with its values filled in, and runs nothing.
func (f *runFlags) showRecipe() error {
	folder, library, err := recipeFolders()
	if err != nil {
		return err
	}
	source, err := recipe.Find(f.recipe, folder, library)
	if err != nil {
		return err
	}
	if f.explain {
		fmt.Println(printable(strings.TrimSpace(explainRecipe(source))))
		return nil
	}
	where, err := profile.Current()
	if err != nil {
		return err
	}
	h := newHost(where, host.Nobody)
	defer h.Close()
	filled, err := h.Recipes.Render(source, f.values(), folder, nil)
	if err != nil {
		return err
	}
	text, err := recipe.Marshal(filled)
	fmt.Print(printable(text))
	return err
}
