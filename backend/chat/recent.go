package chat

import (
	"iter"
	"slices"
)

// Recent returns as much of the end of a history as it takes to show so many turns. It begins at a message
// of the user, before any that a later entry goes back to, and before a plan that still waits.
func Recent(summary Summary, wanted int, newestFirst iter.Seq[Entry]) []Entry {
	var tail []Entry
	turns := 0
	seeksPlan := summary.Planned
	// backTo is the earliest message that a rewind goes back to, until the walk has passed it.
	backTo := 0
	for entry := range newestFirst {
		tail = append(tail, entry)
		seeksPlan = seeksPlan && entry.Directive != DirectivePlan
		if entry.Rewind != nil && (backTo == 0 || entry.Rewind.To < backTo) {
			backTo = entry.Rewind.To
		}
		if entry.Prompt == "" || backTo > 0 && entry.Seq >= backTo {
			continue
		}
		turns++
		backTo = 0
		if turns >= wanted && !seeksPlan {
			break
		}
	}
	slices.Reverse(tail)
	return tail
}
