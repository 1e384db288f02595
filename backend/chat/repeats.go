package chat

import (
	"bytes"
	"slices"
)

// The longest round of steps that is noticed when it repeats.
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

// latestSteps returns the newest first.
func latestSteps(entries []Entry, count int) []step {
	steps := make([]step, 0, count)
	for i, end := len(entries)-1, len(entries); i >= 0 && len(steps) < count && entries[i].Prompt+entries[i].Steer == "" && entries[i].Resume == nil; i-- {
		if reply := entries[i].Reply; reply != nil {
			steps = append(steps, step{reply.Calls, reply.Text, entries[i+1 : end]})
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
