package chat

import (
	"slices"
	"strings"
	"unicode"
)

// A Directive is how a message is to be worked on. Its entry follows the message's.
type Directive string

const (
	DirectiveGoal  Directive = "goal"  // is checked once before the task ends
	DirectiveGrind Directive = "grind" // is worked on up to the turn cap
	DirectivePlan  Directive = "plan"  // changes nothing, until DirectiveGo follows
	DirectiveGo    Directive = "go"    // ends the planning
)

// CutDirective takes a command such as "/plan" off the start of a message.
func CutDirective(message string) (Directive, string) {
	command := strings.TrimSpace(message)
	if end := strings.IndexFunc(command, unicode.IsSpace); end >= 0 {
		command = command[:end]
	}
	for _, directive := range []Directive{DirectiveGoal, DirectiveGrind, DirectivePlan, DirectiveGo} {
		if strings.EqualFold(command, "/"+string(directive)) {
			return directive, strings.TrimSpace(strings.TrimSpace(message)[len(command):])
		}
	}
	return "", message
}

// Planning reports whether the user has asked for a plan, and not yet accepted or dropped it.
func Planning(entries []Entry) bool {
	for _, entry := range slices.Backward(WithoutRewound(entries)) {
		if entry.Directive == DirectivePlan || entry.Directive == DirectiveGo ||
			entry.Compaction != nil && entry.Compaction.Told == "" {
			return entry.Directive == DirectivePlan
		}
	}
	return false
}

// LatestDirective returns that of the latest task, with its message.
func LatestDirective(entries []Entry) (directive Directive, message string) {
	entries = Latest(entries)
	for i, entry := range slices.Backward(entries) {
		if entry.Directive != "" && i > 0 {
			return entry.Directive, entries[i-1].Prompt + entries[i-1].Steer
		}
	}
	return "", ""
}
