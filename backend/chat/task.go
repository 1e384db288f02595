package chat

import (
	"slices"
	"strings"
)

// Latest returns the latest message, with all that has followed it.
func Latest(entries []Entry) []Entry {
	entries = WithoutRewound(entries)
	for i, entry := range slices.Backward(entries) {
		if entry.Prompt != "" {
			return entries[i:]
		}
	}
	return entries
}

// IsFirstTask reports whether the user has written one message, apart from those that joined a task.
func IsFirstTask(entries []Entry) bool {
	entries = WithoutRewound(entries)
	return !slices.ContainsFunc(
		entries[:len(entries)-len(Latest(entries))],
		func(entry Entry) bool { return entry.Prompt != "" },
	)
}

// Nudge returns the entry that sends a model on after its closing words. order says why, and sets its kind apart.
func Nudge(order, rest string) Entry {
	return Entry{Nudge: strings.TrimSpace(TurnContext(order) + "\n\n" + rest)}
}

// Nudges counts those with this order since the user last wrote.
func Nudges(entries []Entry, order string) (count int) {
	for _, entry := range Latest(entries) {
		if entry.Directive != "" {
			count = 0
		} else if strings.HasPrefix(entry.Nudge, turnContextOpen+order) {
			count++
		}
	}
	return count
}

// FinalAnswer returns the answer to the latest message: its final output, or else the model's last words.
func FinalAnswer(entries []Entry) string {
	if output := FinalOutput(entries); output != nil {
		return string(output)
	}
	for _, entry := range slices.Backward(Latest(entries)) {
		if entry.Reply != nil && strings.TrimSpace(entry.Reply.Text) != "" {
			return entry.Reply.Text
		}
	}
	return ""
}
