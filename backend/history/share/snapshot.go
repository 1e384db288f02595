package share

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"gander/backend/chat"
)

type part struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type message struct {
	Role     string          `json:"role"`
	Created  int64           `json:"created"`
	Content  []part          `json:"content"`
	Metadata map[string]bool `json:"metadata"`
}

// A Snapshot is all that leaves: a chat's title, times and words, without its steps, files or folder.
type Snapshot struct {
	Title string `json:"title"`
	Lines []Line `json:"lines"`
	// Whole is the text that is encrypted, in the form of goose's export.
	Whole string `json:"whole"`
}

// A Line is one message.
type Line struct {
	User bool   `json:"user"`
	Text string `json:"text"`
}

// SnapshotOf returns what would be shared of a chat, with each text passed through scrub.
func SnapshotOf(view chat.View, scrub func(string) string) (Snapshot, error) {
	snapshot := Snapshot{Title: scrub(view.Summary.Title)}
	messages := []message{}
	for _, entry := range chat.VisibleEntries(view.Entries) {
		line := Line{User: true, Text: entry.Prompt + entry.Steer}
		role := "user"
		if entry.Reply != nil {
			line = Line{Text: entry.Reply.Text}
			role = "assistant"
		}
		line.Text = scrub(line.Text)
		if strings.TrimSpace(line.Text) != "" {
			snapshot.Lines = append(snapshot.Lines, line)
			messages = append(
				messages,
				message{
					Role:     role,
					Created:  entry.Time.Unix(),
					Content:  []part{{Type: "text", Text: line.Text}},
					Metadata: map[string]bool{"userVisible": true, "agentVisible": true},
				},
			)
		}
	}
	created := view.Summary.Created.UTC().Truncate(time.Second)
	whole, err := json.Marshal(map[string]any{
		"id":             created.Format("20060102_150405"),
		"name":           snapshot.Title,
		"working_dir":    "/",
		"created_at":     created,
		"updated_at":     created,
		"extension_data": struct{}{},
		"message_count":  len(messages),
		"conversation":   messages,
	})
	snapshot.Whole = string(whole)
	if len(whole) > MaxBytes {
		size := strconv.Itoa(len(whole)/1000 + 1)
		return Snapshot{}, chat.NewProblem("problem.shareTooLong", "size", size, "most", strconv.Itoa(MaxBytes/1000))
	}
	return snapshot, err
}
