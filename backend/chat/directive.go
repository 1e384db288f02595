package chat

import (
	"slices"
	"strings"
	"unicode"
)

// A Directive is how a message is to be worked on. Its entry follows the message's.
type Directive string

const (
	// DirectiveGoal has the work checked once before the task ends.
	DirectiveGoal Directive = "goal"
	// DirectiveGrind keeps the model working up to the turn cap.
	DirectiveGrind Directive = "grind"
	// DirectivePlan allows no change until DirectiveGo follows.
	DirectivePlan Directive = "plan"
	// DirectiveGo ends the planning.
	DirectiveGo Directive = "go"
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

// Planning reports whether the user has asked for a plan, and not yet accepted or dropped it. The window does the same
// in turns.ts, and testdata/histories.json holds the two together.
func Planning(entries []Entry) bool {
	for _, entry := range slices.Backward(WithoutRewound(entries)) {
		if entry.Directive == DirectivePlan || entry.Directive == DirectiveGo || entry.startsAfresh() {
			return entry.Directive == DirectivePlan
		}
	}
	return false
}

// LatestDirective returns the directive of the latest task, with its message.
func LatestDirective(entries []Entry) (directive Directive, message string) {
	entries = Latest(entries)
	for i, entry := range slices.Backward(entries) {
		if entry.Directive != "" && i > 0 {
			return entry.Directive, entries[i-1].Prompt + entries[i-1].Steer
		}
	}
	return "", ""
}
