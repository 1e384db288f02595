package developer

import (
	"errors"
	"fmt"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
)

// leftInCloud is the key of the effect that lists what a plan leaves out.
const leftInCloud = "effect.leftInCloud"

var errInCloud = errors.New(
	"it is only in the cloud, or holds a file that is, so it could not be brought back; the user can download it first",
)

// A tally is how a batch went.
type tally struct {
	call   tool.Invocation
	done   []chat.Move
	notes  []string
	failed int
	// stripped says, for each file whose copy lacks a tag or the like, what that is.
	stripped []error
	// passed says what its patterns have left out.
	passed []string
}

// newTally starts the tally of a call that was given these paths and patterns.
func newTally(call tool.Invocation, names []string) tally {
	return tally{call: call, passed: passedOver(call.Fence, names, call.Plan.Moves)}
}

// note takes down how one move ended, and shows the progress of a long batch.
func (t *tally) note(move chat.Move, err error) {
	if count := len(t.done) + t.failed + 1; count%200 == 0 {
		t.call.Progress(fmt.Sprintf("%d / %d", count, len(t.call.Plan.Moves)))
	}
	if err != nil {
		t.failed++
		t.notes = append(t.notes, fmt.Sprintf("Not done for %s: %v", t.short(move.From), err))
		return
	}
	if move.Renamed {
		t.notes = append(
			t.notes,
			fmt.Sprintf("%s is now %s, since the name was taken.", t.short(move.From), t.short(move.To)),
		)
	}
	t.done = append(t.done, move)
}

func (t *tally) short(path string) string { return fence.Short(t.call.Fence.Folder, path) }

func (t *tally) output(verb chat.Verb, past string) tool.Output {
	planned := t.call.Plan.Moves
	lines := []string{fmt.Sprintf("%s %d of %d.", past, len(t.done), len(planned))}
	if files := chat.CountFiles(t.done); files != len(t.done) {
		lines = append(lines, fmt.Sprintf("Files in all: %d.", files))
	}
	for _, pattern := range t.call.Plan.Unmatched {
		lines = append(lines, fmt.Sprintf("No file matches %s.", pattern))
	}
	lines = append(lines, t.passed...)
	for _, effect := range t.call.Plan.Effects {
		if effect.Phrase.Key != leftInCloud {
			continue
		}
		for _, left := range effect.Moves {
			lines = append(lines, fmt.Sprintf("Left out %s: %v.", t.short(left.From), errInCloud))
		}
	}
	if t.stripped != nil {
		lines = append(
			lines,
			fmt.Sprintf(
				"The new place does not take all the properties of %d of them, such as %v.",
				len(t.stripped),
				t.stripped[0],
			),
		)
	}
	return tool.Output{
		Text:   strings.Join(append(lines, t.notes...), "\n"),
		Failed: t.failed > 0,
		Action: new(chat.PartOfBatch(verb, t.done, planned)),
	}
}
