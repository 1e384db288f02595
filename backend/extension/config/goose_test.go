package config

import (
	"path/filepath"
	"testing"

	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestAKeyInAnotherAppsCommandStaysOutOfTheSettings(t *testing.T) {
	profile := t.TempDir()
	store := &Store{
		Settings: settings.NewFile(filepath.Join(profile, "settings.yaml"), func() {}),
		Secrets:  secret.NewStore(filepath.Join(profile, "secrets.json"), &testkit.Keychain{}),
	}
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
	imported, err := store.PlanImport(entry)
	testkit.OK(t, err)
	testkit.OK(t, store.SaveImported(imported))
	testkit.Lacks(t, testkit.Read(t, profile, "settings.yaml")+imported.Runs(), "first-key", "second-key", "third-key")
	testkit.Equal(t, imported.Lacks, []string{"ARGUMENT_2", "ARGUMENT_3", "ARGUMENT_4"})
	testkit.Equal(t, FillSecrets(imported.extension.Args, imported.Written), args)

	again, err := store.PlanImport(entry)
	testkit.OK(t, err)
	testkit.Equal(t, again.Here, true)
}
