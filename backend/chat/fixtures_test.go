package chat

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
)

// The window works out for itself which replies count and whether a plan waits. Its tests read the same file,
// in histories.test.ts, so that the two cannot drift apart.
func TestTheSharedHistoriesReadAsTheyDoInTheWindow(t *testing.T) {
	text, err := os.ReadFile("testdata/histories.json")
	if err != nil {
		t.Fatal(err)
	}
	var histories []struct {
		Name     string
		Entries  []Entry
		Replies  []string
		Planning bool
	}
	if err := json.Unmarshal(text, &histories); err != nil || len(histories) == 0 {
		t.Fatalf("read %d histories: %v", len(histories), err)
	}
	for _, history := range histories {
		t.Run(history.Name, func(t *testing.T) {
			var replies []string
			for _, entry := range VisibleEntries(history.Entries) {
				if entry.Reply != nil {
					replies = append(replies, entry.Reply.Text)
				}
			}
			if !slices.Equal(replies, history.Replies) {
				t.Errorf("the replies are %q, want %q", replies, history.Replies)
			}
			if planning := Planning(history.Entries); planning != history.Planning {
				t.Errorf("planning is %v, want %v", planning, history.Planning)
			}
		})
	}
}
