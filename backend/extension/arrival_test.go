package extension

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestAKeyInAnotherAppsCommandStaysOutOfTheSettings(t *testing.T) {
	b := newBench(t)
	args := []string{
		"--token",
		"first-key",
		"--api-key=second-key",
		"postgres://ann:third-key@localhost/db",
		"--key-file",
		"/etc/notes.pem",
		"--token",
		"$TOKEN",
	}
	entry := settings.Extension{Type: settings.TypeStdio, Name: "Notes", Cmd: "notes", Args: args}
	arrival, err := b.PlanImport(entry)
	testkit.OK(t, err)
	testkit.OK(t, b.SaveImported(arrival))
	testkit.Lacks(t, testkit.Read(t, b.profile, "settings.yaml")+arrival.Runs(), "first-key", "second-key", "third-key")
	testkit.Equal(t, arrival.Lacks, []string{"ARGUMENT_2", "ARGUMENT_3", "ARGUMENT_4"})
	testkit.Equal(t, withSecrets(arrival.entry.Args, arrival.Written), args)

	again, err := b.PlanImport(entry)
	testkit.OK(t, err)
	testkit.Equal(t, again.Here, true)
}

func TestAKeyInAnEditorsCommandStaysOutOfTheChat(t *testing.T) {
	b := newBench(t)
	summary := chat.Summary{ID: "mine", Folder: b.folder}
	own, err := b.ImportServer(
		t.Context(),
		summary,
		ServerSpec{Name: "kit", Command: testkit.Server()[0], Args: []string{"--token", "first-key"}},
	)
	testkit.OK(t, err)
	testkit.Equal(t, own.Args, []string{"--token", "${secret:ARGUMENT_2}"})
	command, err := b.Vetted(t.Context(), summary.ID, own, b.folder)
	testkit.OK(t, err)
	testkit.Equal(t, command.Args[len(command.Args)-1], "first-key")
}
