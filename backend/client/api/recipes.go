package api

import (
	"context"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/library/recipe"
)

// Recipes is the library of them; see [host.Recipes]. A folder may be "".
type Recipes struct{ host *host.Host }

// All lists those that a chat in a folder has.
func (r Recipes) All(folder string) []host.RecipeListing { return r.host.Recipes.All(folder) }

// Commands lists the slash commands of recipes and skills.
func (r Recipes) Commands(folder string) []host.Command { return r.host.Commands(folder) }

// Look returns all that one would do.
func (r Recipes) Look(ref, folder string) (host.RecipePreview, error) {
	return r.host.Recipes.Preview(ref, folder)
}

// Accept takes the user's yes to one from outside.
func (r Recipes) Accept(ref, folder, digest string) (string, error) {
	return r.host.Recipes.Accept(ref, folder, digest)
}

// Launch makes a chat from one.
func (r Recipes) Launch(ref string, values map[string]string, setup host.ChatOptions) (chat.Summary, error) {
	return r.host.Recipes.Launch(ref, values, setup)
}

// Draft writes a chat up as one.
func (r Recipes) Draft(ctx context.Context, chatID string) (recipe.Recipe, error) {
	return r.host.Recipes.Draft(ctx, chatID)
}

// Text writes a form as YAML.
func (r Recipes) Text(ref string, form recipe.Recipe) (string, error) {
	return r.host.Recipes.Text(ref, form)
}

// Save keeps one, and returns its ref.
func (r Recipes) Save(ref, text string) (string, error) { return r.host.Recipes.Edit(ref, text) }

// Remove takes one out of the library.
func (r Recipes) Remove(ref string) error { return r.host.Recipes.Remove(ref) }

// Link returns one that holds the whole recipe.
func (r Recipes) Link(ref, folder string) (string, error) {
	source, err := r.host.Recipes.Shareable(ref, folder)
	if err != nil {
		return "", err
	}
	return source.Link(nil)
}

// Export saves one in the user's Downloads, and returns the path.
func (r Recipes) Export(ref, folder string) (string, error) {
	source, err := r.host.Recipes.Shareable(ref, folder)
	if err != nil {
		return "", err
	}
	return save(r.host.Profile.Downloads, recipe.FileName(source.Shown.Title)+".yaml", []byte(source.Text))
}
