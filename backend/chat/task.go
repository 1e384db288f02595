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
	earlier := entries[:len(entries)-len(Latest(entries))]
	return !slices.ContainsFunc(earlier, func(entry Entry) bool { return entry.Prompt != "" })
}

// Nudge returns the entry that sends a model on after its closing words. order says why, and sets its kind apart.
func Nudge(order, rest string) Entry {
	return Entry{Nudge: strings.TrimSpace(TurnContext(order) + "\n\n" + rest)}
}

// Nudges counts the nudges with this order since the user last wrote.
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

// LatestRequest returns the user's last message, with what they added while it was worked on and the model has seen.
func LatestRequest(entries []Entry) string {
	var parts []string
	seen := false
	for _, entry := range slices.Backward(WithoutRewound(entries)) {
		switch {
		case entry.Prompt != "":
			return strings.Join(append([]string{entry.Written()}, parts...), "\n\n")
		case entry.Context != "":
			seen = true
		case entry.Steer != "" && seen:
			parts = slices.Insert(parts, 0, entry.Written())
		}
	}
	return ""
}

// HasUnsentInput reports whether the user has written since the model was last asked.
func HasUnsentInput(entries []Entry) bool {
	for _, entry := range slices.Backward(entries) {
		if entry.Steer != "" || entry.Context != "" {
			return entry.Steer != ""
		}
	}
	return false
}
