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

// A batch records how the moves of one call went.
type batch struct {
	call   tool.Invocation
	done   []chat.Move
	notes  []string
	failed int
	// stripped says, for each file whose copy lacks a tag or the like, what that is.
	stripped []error
	// passedOver says what the call's patterns have left out.
	passedOver []string
}

// newBatch starts the record of a call that was given these paths and patterns.
func newBatch(call tool.Invocation, names []string) batch {
	return batch{call: call, passedOver: passedOver(call.Fence, names, call.Plan.Moves)}
}

// record notes how one move ended, and shows the progress of a long batch.
func (b *batch) record(move chat.Move, err error) {
	if count := len(b.done) + b.failed + 1; count%200 == 0 {
		b.call.Progress(fmt.Sprintf("%d / %d", count, len(b.call.Plan.Moves)))
	}
	if err != nil {
		b.failed++
		b.notes = append(b.notes, fmt.Sprintf("Not done for %s: %v", b.short(move.From), err))
		return
	}
	if move.Renamed {
		note := fmt.Sprintf("%s is now %s, since the name was taken.", b.short(move.From), b.short(move.To))
		b.notes = append(b.notes, note)
	}
	b.done = append(b.done, move)
}

func (b *batch) short(path string) string { return fence.Short(b.call.Fence.Folder, path) }

// output reports on the batch. The word past is its verb for the model, such as "Moved".
func (b *batch) output(verb chat.Verb, past string) tool.Output {
	planned := b.call.Plan.Moves
	lines := []string{fmt.Sprintf("%s %d of %d.", past, len(b.done), len(planned))}
	if files := chat.CountFiles(b.done); files != len(b.done) {
		lines = append(lines, fmt.Sprintf("Files in all: %d.", files))
	}
	for _, pattern := range b.call.Plan.Unmatched {
		lines = append(lines, fmt.Sprintf("No file matches %s.", pattern))
	}
	lines = append(lines, b.passedOver...)
	for _, effect := range b.call.Plan.Effects {
		if effect.Phrase.Key != leftInCloud {
			continue
		}
		for _, left := range effect.Moves {
			lines = append(lines, fmt.Sprintf("Left out %s: %v.", b.short(left.From), errInCloud))
		}
	}
	if b.stripped != nil {
		const lost = "The new place does not take all the properties of %d of them, such as %v."
		lines = append(lines, fmt.Sprintf(lost, len(b.stripped), b.stripped[0]))
	}
	return tool.Output{
		Text:   strings.Join(append(lines, b.notes...), "\n"),
		Failed: b.failed > 0,
		Action: new(chat.PartOfBatch(verb, b.done, planned)),
	}
}
