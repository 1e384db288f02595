package extension

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/testkit"
)

func TestAKeyInAnEditorsCommandStaysOutOfTheChat(t *testing.T) {
	b := newFixture(t)
	summary := chat.Summary{ID: "mine", Folder: b.folder}
	own, err := b.ImportServer(
		t.Context(),
		summary,
		config.ServerSpec{Name: "kit", Command: testkit.Server()[0], Args: []string{"--token", "first-key"}},
	)
	testkit.OK(t, err)
	testkit.Equal(t, own.Args, []string{"--token", "${secret:ARGUMENT_2}"})
	command, err := b.VettedCommand(t.Context(), summary.ID, own, b.folder)
	testkit.OK(t, err)
	testkit.Equal(t, command.Args[len(command.Args)-1], "first-key")
}
