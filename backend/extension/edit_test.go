package extension

import (
	"testing"

	"gander/backend/extension/config"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func (b *fixture) editing(key string) config.EditForm {
	form, err := b.EditForm(key)
	testkit.OK(b.t, err)
	return form
}

func (b *fixture) entry(key string) settings.Extension {
	current, err := b.Settings.Read()
	testkit.OK(b.t, err)
	return current.Extensions[key]
}

func TestAnEntrySurvivesItsFormUnchanged(t *testing.T) {
	b := newFixture(t)
	entry := settings.Extension{
		Name: "Odd",
		Cmd:  "/My App/srv",
		Args: []string{"--title", `a "b"`, `C:\x\`, "", "“c”", b.folder},
		Envs: map[string]string{"A": "1"},
	}
	testkit.OK(t, b.Save(t.Context(), entry, map[string]string{"TOKEN": "a-secret-token"}))
	testkit.EditYAML(t, b.Settings.Path(), "teal", "extensions", "odd", "colour")
	before := b.entry("odd")
	form := b.editing("odd")
	testkit.Equal(t, form.Folders, []string{b.folder})
	testkit.Equal(t, form.Secrets, map[string]string{"TOKEN": ""})

	testkit.OK(t, b.Edit(t.Context(), "odd", form))
	testkit.Equal(t, b.entry("odd"), before)
	testkit.Contains(t, testkit.Read(t, b.profile, "settings.yaml"), "colour: teal")
}

func TestAnEditTakesHoldAndKeepsTheKey(t *testing.T) {
	b := newFixture(t)
	b.add("Kit", "TOKEN=the-first-token KEPT=the-kept-token "+testkit.ServerCommand("exits"))
	testkit.Equal(t, len(b.tools().Failures), 1)
	form := b.editing("kit")
	form.Name = "Renamed"
	form.Command = "NEW=the-new-token " + testkit.ServerCommand()
	form.Secrets["TOKEN"] = "the-second-token"
	testkit.OK(t, b.Edit(t.Context(), "kit", form))
	for name, want := range map[string]string{"TOKEN": "the-second-token", "KEPT": "the-kept-token", "NEW": "the-new-token"} {
		testkit.Equal(t, use(t, b.tools(), "kit__env", "text", name), want)
	}
	testkit.Lacks(t, testkit.Read(t, b.profile, "settings.yaml"), "-token")

	form.Command = "LD_PRELOAD=x srv"
	testkit.Problem(t, b.Edit(t.Context(), "kit", form), "problem.dangerousVariable")
}

func TestAKeyDoesNotMoveToAnotherHostWithItsExtension(t *testing.T) {
	b := newFixture(t)
	b.addRemote("Far", "https://one.test/mcp", "a-secret-key")
	form := b.editing("far")
	form.Address = "https://one.test/other"
	testkit.OK(t, b.Edit(t.Context(), "far", form))
	form.Address = "https://two.test/mcp"
	testkit.Problem(t, b.Edit(t.Context(), "far", form), "problem.extensionMoved")
	form.Secrets["TOKEN"] = "another-secret-key"
	testkit.OK(t, b.Edit(t.Context(), "far", form))
	testkit.Equal(t, b.entry("far").URI, form.Address)
}
