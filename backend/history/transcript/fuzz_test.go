package transcript

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"gander/backend/chat"
)

func FuzzAnyTranscriptCanBeStoredAndGoOn(f *testing.F) {
	seeds, _ := filepath.Glob("testdata/*.json*")
	for _, seed := range seeds {
		data, _ := os.ReadFile(seed)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := Read(t.Context(), bytes.NewReader(data), Discard)
		if err != nil {
			read, _ = FromGooseExport(data, Discard)
		}
		if _, err := json.Marshal(read.Entries); err != nil {
			t.Errorf("it cannot be stored: %v", err)
		}
		last := chat.RoleAssistant
		for _, message := range chat.Messages(append(read.Entries, chat.Entry{Prompt: "Go on"}), chat.Model{}) {
			if (message.Role == chat.RoleAssistant) == (last == chat.RoleAssistant) {
				t.Errorf("%s follows %s", message.Role, last)
			}
			last = message.Role
		}
	})
}
