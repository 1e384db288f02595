package chat

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

var picky = Model{Provider: "strict", Name: "picky"}

// everyKindOfPart has a summary in its middle, and the word "mandrake" in each part that outlasts that.
func everyKindOfPart() []Entry {
	call := Call{
		ID:        "a",
		Tool:      "read_file",
		Arguments: json.RawMessage(`{"path":"mandrake 6"}`),
		Replay:    json.RawMessage(`"mandrake signed"`),
	}
	entries := []Entry{
		{Prompt: "mandrake 1", Files: []Attachment{{Name: "a.txt", Told: "mandrake 2"}}},
		{Hint: &Hint{Told: "mandrake 3"}},
		{Context: "now"},
		{Compaction: &Compaction{Summary: "mandrake 4", Told: "Notes: mandrake 4\n\nmandrake 1\n\nmandrake 2"}},
		{Context: "now"},
		{Reply: &Reply{Model: picky, Text: "mandrake 5", Reasoning: "mandrake thought", Calls: []Call{call}}},
		{Result: &Result{CallID: "a", Text: "mandrake 7", Images: []Image{{File: "mandrake.image"}}}},
		{Steer: "mandrake 8"},
		{Nudge: "mandrake 9"},
		{Undo: &Undo{Told: "mandrake 10"}},
		{Context: "now"},
	}
	for i := range entries {
		entries[i].Seq = i + 1
	}
	return entries
}

func sentText(t *testing.T, entries []Entry, model Model) string {
	t.Helper()
	sent, err := json.Marshal(Messages(entries, model))
	if err != nil {
		t.Fatal(err)
	}
	return string(sent)
}

func TestEveryPartCanBeSetAsideForOneModel(t *testing.T) {
	entries := everyKindOfPart()
	other := Model{Name: "other"}
	before := sentText(t, entries, other)
	aside := &SetAside{Model: picky, Parts: map[string]int{}}
	for _, part := range Parts(entries, picky) {
		aside.Parts[part.ID] = 0
	}
	entries = append(entries, Entry{Seq: len(entries) + 1, SetAside: aside})

	for name, history := range map[string][]Entry{"the chat": entries, "its copy": CopyForNewChat(entries)} {
		if sent := sentText(t, history, picky); strings.Contains(sent, "mandrake") {
			t.Errorf("%s still sends a part: %s", name, sent)
		}
	}
	if left := Parts(entries, picky); len(left) > 0 {
		t.Errorf("parts that are set aside are listed: %v", left)
	}
	if after := sentText(t, entries, other); after != before {
		t.Errorf("another model gets %s, want %s", after, before)
	}
}

func TestATextThatComesAgainIsNotSetAsideUnseen(t *testing.T) {
	part := NewPart(PartWords, "", "yes")
	entries := []Entry{
		{Seq: 1, Prompt: "yes"},
		{Seq: 2, SetAside: &SetAside{Model: picky, Parts: map[string]int{part.ID: 0}}},
		{Seq: 3, Prompt: "yes"},
	}
	messages := Messages(entries, picky)
	if got, want := fmt.Sprint(messages[0].Text, messages[2].Text), fmt.Sprint(asideText, "yes"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
