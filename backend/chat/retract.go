package chat

import "slices"

// Retractable returns the Seq of the reply that "Retry" replaces, or 0. Only
// closing words qualify: the model must never lose sight of calls that ran.
func Retractable(entries []Entry) int {
	for _, entry := range slices.Backward(WithoutRewound(entries)) {
		switch {
		case entry.Reply != nil && len(entry.Reply.Calls) == 0:
			return entry.Seq
		case entry.Reply != nil,
			entry.Prompt != "",
			entry.Compaction != nil,
			entry.Resume != nil && entry.Resume.Retract == 0:
			return 0
		}
	}
	return 0
}

// retractedSeqs returns the replies that a retry has withdrawn. A reply whose retry ended without another is not among
// them. The window does the same in turns.ts, and testdata/histories.json holds the two together.
func retractedSeqs(entries []Entry) map[int]bool {
	retracted := map[int]bool{}
	unreplaced := 0
	for _, entry := range entries {
		switch {
		case entry.Resume != nil && entry.Resume.Retract != 0:
			unreplaced = entry.Resume.Retract
			retracted[entry.Resume.Retract] = true
		case entry.Reply != nil:
			unreplaced = 0
		case entry.End != nil:
			delete(retracted, unreplaced)
		}
	}
	return retracted
}
