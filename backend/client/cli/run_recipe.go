package cli

import (
	"fmt"
	"strings"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/library/recipe"
	"gander/backend/platform/profile"
)

func (f *runFlags) values() map[string]string {
	values := map[string]string{}
	for _, pair := range f.params {
		key, value, _ := strings.Cut(pair, "=") // check holds that
		values[key] = value
	}
	return values
}

// followRecipe returns the recipe's first message. To name a recipe here is to say yes to it.
func (f *runFlags) followRecipe(h *host.Host, setup *host.ChatOptions) (string, error) {
	source, err := recipe.Find(f.recipe, setup.Folder, h.Profile.RecipesFolder())
	if err != nil {
		return "", err
	}
	prompt, err := h.Recipes.Apply(source, f.values(), nil, setup)
	if err != nil {
		return "", err
	} else if strings.TrimSpace(prompt) == "" {
		return "", chat.NewProblem("problem.recipeNoPrompt")
	}
	for _, name := range f.subRecipes {
		sub, err := recipe.Find(name, setup.Folder, h.Profile.RecipesFolder())
		if err == nil {
			err = setup.AddSubRecipe(recipe.SubRecipe{Name: recipe.Name(name), Path: sub.Path})
		}
		if err != nil {
			return "", err
		}
	}
	return prompt, nil
}

// showRecipe prints it, explained or with its values filled in, and runs nothing.
func (f *runFlags) showRecipe() error {
	folder, library, err := recipePlaces()
	if err != nil {
		return err
	}
	source, err := recipe.Find(f.recipe, folder, library)
	if err != nil {
		return err
	} else if f.explain {
		fmt.Println(printable(strings.TrimSpace(explainRecipe(source))))
		return nil
	}
	where, _ := profile.Current() // it has just been found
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
