package session

import (
	"path/filepath"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestAHistoryFromWindowsNamesItsFilesHere(t *testing.T) {
	entries := ReplaceFolder(
		[]chat.Entry{{Compaction: &chat.Compaction{Told: `See C:\Ann & Bo\files\a.txt`}}},
		`C:\Ann & Bo\files`,
		"here",
	)
	testkit.Equal(t, entries[0].Compaction.Told, "See "+filepath.Join("here", "a.txt"))
}
