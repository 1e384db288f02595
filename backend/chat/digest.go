package chat

// A Digest is a summary of the results of some older calls.
type Digest struct {
	// Calls holds the calls' ids, oldest first.
	Calls   []string `json:"calls"`
	Summary string   `json:"summary"`
}

// digestsAtOnce is how many digests must wait before they are applied, which happens only with a message of the user.
// Each change breaks the provider's prompt cache.
const digestsAtOnce = 3

// applyDigests puts summaries in the place of results. It returns the Seq at which that last happened.
func applyDigests(entries []Entry, results map[string]*Result) (appliedAt int) {
	var waiting []*Digest
	for _, entry := range entries {
		switch {
		case entry.Digest != nil:
			waiting = append(waiting, entry.Digest)
		case entry.Compaction != nil:
			waiting = nil
		case entry.Prompt != "" && len(waiting) >= digestsAtOnce:
			for _, digest := range waiting {
				digest.apply(results)
			}
			waiting = nil
			appliedAt = entry.Seq
		}
	}
	return appliedAt
}

func (d *Digest) apply(results map[string]*Result) {
	text := "(To make room, this result and some later ones have been summarised together.)\n" + d.Summary
	for _, id := range d.Calls {
		if result := results[id]; result != nil {
			results[id] = &Result{CallID: id, Outcome: result.Outcome, Text: text}
			text = "(Summarised with an earlier result.)"
		}
	}
}
