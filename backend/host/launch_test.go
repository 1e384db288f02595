package host

import (
	"testing"

	"gander/backend/host/session"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestARecipeDoesNotTakeAChatOffThisComputer(t *testing.T) {
	c := newClient(t)
	testkit.OK(t, c.Settings.Apply(settings.ProviderKey("office").BaseURL().Set("https://models.test/v1")))
	usual, _, err := c.Defaults.Get()
	testkit.OK(t, err)
	for provider, want := range map[string]string{"office": usual.Name, usual.Provider: "other"} {
		// It has no first message, so nothing is sent.
		ref, err := c.Recipes.Save(
			"",
			"title: Quiet\ndescription: Waits\ninstructions: Be brief.\nsettings: {goose_model: other, goose_provider: "+provider+"}\n",
		)
		testkit.OK(t, err)
		summary, err := c.RecipeLauncher.Launch(ref, nil, session.ChatOptions{Folder: c.folder, Model: usual})
		testkit.OK(t, err)
		testkit.Equal(t, []string{summary.Model.Provider, summary.Model.Name}, []string{usual.Provider, want})
	}
}
