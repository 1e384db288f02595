package api

import (
	"context"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/host/commands"
	"gander/backend/host/recipes"
	"gander/backend/host/session"
	"gander/backend/host/userfile"
	"gander/backend/library/recipe"
)

// Recipes is the library of recipes. Where a method takes a folder, that may be "".
type Recipes struct{ host *host.Host }

// All lists the recipes that a chat in a folder has.
func (r Recipes) All(folder string) []recipes.RecipeListing { return r.host.Recipes.All(folder) }

// Commands lists the slash commands of recipes and skills.
func (r Recipes) Commands(folder string) []commands.Command { return r.host.Commands.List(folder) }

// Preview returns all that a recipe would do.
func (r Recipes) Preview(ref, folder string) (recipes.RecipePreview, error) {
	return r.host.Recipes.Preview(ref, folder)
}

// Accept takes the user's yes to a recipe from outside.
func (r Recipes) Accept(ref, folder, digest string) (string, error) {
	return r.host.Recipes.Accept(ref, folder, digest)
}

// Launch makes a chat from a recipe.
func (r Recipes) Launch(ref string, values map[string]string, setup session.ChatOptions) (chat.Summary, error) {
	return r.host.RecipeLauncher.Launch(ref, values, setup)
}

// Draft writes a chat up as a recipe.
func (r Recipes) Draft(ctx context.Context, chatID string) (recipe.Recipe, error) {
	return r.host.RecipeDrafter.Draft(ctx, chatID)
}

// Text writes a form as YAML.
func (r Recipes) Text(ref string, form recipe.Recipe) (string, error) {
	return r.host.Recipes.Text(ref, form)
}

// Save stores a recipe, and returns its ref.
func (r Recipes) Save(ref, text string) (string, error) { return r.host.Recipes.Edit(ref, text) }

// Remove takes a recipe out of the library.
func (r Recipes) Remove(ref string) error { return r.host.Recipes.Remove(ref) }

// Link returns a link that holds the whole recipe.
func (r Recipes) Link(ref, folder string) (string, error) {
	source, err := r.host.Recipes.Shareable(ref, folder)
	if err != nil {
		return "", err
	}
	return source.Link(nil)
}

// Export saves a recipe in the user's Downloads, and returns the path.
func (r Recipes) Export(ref, folder string) (string, error) {
	source, err := r.host.Recipes.Shareable(ref, folder)
	if err != nil {
		return "", err
	}
	return userfile.SaveBytes(
		r.host.Profile.Downloads,
		recipe.FileName(source.Shown.Title)+".yaml",
		[]byte(source.Text),
	)
}
