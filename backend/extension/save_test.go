package extension

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestSaveRefusesWhatCannotWork(t *testing.T) {
	b := withServer(t)
	testkit.Problem(t, b.Save(t.Context(), settings.Extension{Name: "kit", Cmd: "srv"}, nil), "problem.extensionExists")
	testkit.Problem(
		t,
		b.Save(t.Context(), settings.Extension{Name: "Far", URI: "https://ann:pass@far.test"}, nil),
		"problem.extensionAddress",
	)
}

func TestEditsKeepWhatIsNotUnderstood(t *testing.T) {
	b := newFixture(t)
	kept := []string{"# my notes", "future_key: 7", "args: not-a-list", "uri: http://localhost/mcp"}
	testkit.Write(t, b.profile, "settings.yaml", `# my notes
future_key: 7
extensions:
  good: {enabled: true, cmd: srv, colour: teal}
  broken: {cmd: srv, args: not-a-list}
  remote:
    type: carrier-pigeon
    uri: http://localhost/mcp
  empty: {enabled: true}
`)
	testkit.OK(t, b.SetEnabled("good", false))
	testkit.Contains(t, testkit.Read(t, b.profile, "settings.yaml"), "colour: teal")
	testkit.Equal(t, b.card("good").Enabled, false)
	for key, problem := range map[string]string{"broken": "problem.settingsEntry", "remote": "problem.extensionType", "empty": "problem.extensionField"} {
		testkit.Equal(t, b.card(key).Health, HealthFailed)
		testkit.Problem(t, b.card(key).Problem, problem)
	}

	b.add("Kit", testkit.ServerCommand())
	testkit.OK(t, b.Remove("good"))
	testkit.Equal(t, b.card("kit").Command, cmdline.Join(testkit.Server()...))
	testkit.Contains(t, testkit.Read(t, b.profile, "settings.yaml"), kept...)
	testkit.Lacks(t, testkit.Read(t, b.profile, "settings.yaml"), "good")
}

func TestABuiltInExtensionCanBeSwitchedOff(t *testing.T) {
	b := newFixture(t, builtin(""))
	testkit.OK(t, b.SetEnabled("own", false))
	testkit.Equal(t, names(b.tools()), nil)
	testkit.OK(t, b.SetEnabled("own", true))
	testkit.Equal(t, names(b.tools()), []string{"where"})
}

func TestVariablesAreSecretsThatGoWithTheirExtension(t *testing.T) {
	b := newFixture(t)
	b.add("Kit", "TOKEN=a-secret-token "+testkit.ServerCommand())
	testkit.OK(
		t,
		b.Settings.Apply(
			settings.PermissionKey("kit__note").Set("always"),
			settings.PermissionKey("kitchen__note").Set("never"),
		),
	)
	set := b.tools()
	testkit.Equal(t, use(t, set, "kit__env", "text", "TOKEN"), "a-secret-token")
	testkit.Lacks(
		t,
		testkit.Read(t, b.profile, "settings.yaml")+testkit.Read(t, b.profile, "secrets.json"),
		"a-secret-token",
	)

	pid := pidOf(t, set)
	testkit.OK(t, b.Remove("kit"))
	testkit.Gone(t, pid)
	testkit.Lacks(t, testkit.Read(t, b.profile, "secrets.json"), "TOKEN")
	current, err := b.Settings.Read()
	testkit.OK(t, err)
	testkit.Equal(t, current.Permissions, map[string]settings.Rule{"kitchen__note": settings.RuleNever})
}

func TestAChatsOwnExtensionServesThatChatAlone(t *testing.T) {
	b := newFixture(t, builtin(""))
	own, err := b.ParseForChat(
		t.Context(),
		chat.Summary{ID: "mine"},
		"kit:TOKEN=a-secret-token "+testkit.ServerCommand(),
		nil,
	)
	testkit.OK(t, err)
	set := b.toolsOf(chat.Summary{ID: "mine", Folder: b.folder, Extensions: []chat.OwnExtension{own}})
	testkit.Equal(t, use(t, set, "kit__env", "text", "TOKEN"), "a-secret-token")
	testkit.Equal(t, names(b.tools()), []string{"where"})

	for _, taken := range []string{"KIT:srv", "own:srv"} {
		_, err = b.ParseForChat(t.Context(), chat.Summary{ID: "mine"}, taken, []chat.OwnExtension{own})
		testkit.Problem(t, err, "problem.extensionExists")
	}
	testkit.OK(t, b.ForgetChats("mine"))
	testkit.Lacks(t, testkit.Read(t, b.profile, "secrets.json"), "TOKEN")
}
