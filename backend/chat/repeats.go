package chat

import (
	"bytes"
	"slices"
)

// longestCycle is the longest round of steps that is noticed when it repeats.
const longestCycle = 8

// Repeats counts, up to limit, how often the latest step of a task, or round of steps,
// has just been made with the same calls and the same results. It looks at the end of the history only.
func Repeats(entries []Entry, limit int) (most int) {
	steps := latestSteps(entries, longestCycle*limit)
	for cycle := 1; cycle <= longestCycle; cycle++ {
		alike := cycle
		for alike < len(steps) && steps[alike].equals(steps[alike-cycle]) {
			alike++
		}
		most = max(most, min(alike, len(steps))/cycle)
	}
	return min(most, limit)
}

// A step is a reply's calls, and the entries up to the next reply, among which are their results.
type step struct {
	calls []Call
	words string
	after []Entry
}

// latestSteps returns up to count steps since the user last wrote or resumed, the newest first.
func latestSteps(entries []Entry, count int) []step {
	steps := make([]step, 0, count)
	end := len(entries)
	for i := end - 1; i >= 0 && len(steps) < count; i-- {
		entry := &entries[i]
		if entry.Prompt != "" || entry.Steer != "" || entry.Resume != nil {
			break
		}
		if entry.Reply != nil {
			steps = append(steps, step{calls: entry.Reply.Calls, words: entry.Reply.Text, after: entries[i+1 : end]})
			end = i
		}
	}
	return steps
}

func (s step) equals(other step) bool {
	if len(s.calls)+len(other.calls) == 0 {
		return s.words == other.words
	}
	return slices.EqualFunc(s.calls, other.calls, func(a, b Call) bool {
		return a.Tool == b.Tool && bytes.Equal(a.Arguments, b.Arguments) && s.resultOf(a) == other.resultOf(b)
	})
}

func (s step) resultOf(call Call) string {
	for _, entry := range s.after {
		if entry.Result != nil && entry.Result.CallID == call.ID {
			return entry.Result.Text
		}
	}
	return ""
}
