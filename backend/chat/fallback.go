package chat

const (
	interruptedText = "Interrupted, result unknown: Gander was closed while this call was waiting or running. " +
		"Check what it did before you repeat it."
	notRunText = "Not run: Gander was closed while this call was still waiting, so it has done nothing."
)

// A Fallback is the outcome that a call gets if Gander dies before it has a result. The latest for a call counts.
type Fallback struct {
	CallID  string  `json:"callId"`
	Outcome Outcome `json:"outcome"`
	Why     Phrase  `json:"why,omitzero"`
}

// interrupted returns the result of a call whose process died. Without a [Fallback], nobody knows what it did.
func interrupted(entries []Entry, call Call) Result {
	result := Result{CallID: call.ID, Outcome: OutcomeInterrupted, Text: interruptedText}
	for _, entry := range entries {
		for _, fallback := range entry.Fallbacks {
			if fallback.CallID == call.ID {
				result.Outcome = fallback.Outcome
				result.Why = fallback.Why
			}
		}
	}
	if result.Outcome == OutcomeNotRun {
		result.Text = notRunText
	}
	return result
}

// A Decision is the answer to something that a running call asked permission for, such as a connection.
type Decision struct {
	// ID is the decision's own, and is the same in each copy of its chat.
	ID     string `json:"id"`
	Action Action `json:"action"`
	// Outcome is OutcomeDone for a yes.
	Outcome Outcome `json:"outcome"`
	Why     Phrase  `json:"why"`
}

// Interruption returns the entries that close a task whose process died.
func Interruption(entries []Entry) []Entry {
	results := resultsByCall(entries)
	var closing []Entry
	for _, entry := range entries {
		if entry.Check != nil {
			entry.Reply = &Reply{Calls: []Call{*entry.Check}}
		} else if entry.Reply == nil {
			continue
		}
		for _, call := range entry.Reply.Calls {
			if results[call.ID] == nil {
				closing = append(closing, Entry{Result: new(interrupted(entries, call))})
			}
		}
	}
	return append(closing, Entry{End: &End{Reason: ReasonInterrupted}})
}
