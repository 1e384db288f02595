package chat

// A Compaction takes the place of all the entries before it, for the model. One with no summary starts afresh.
type Compaction struct {
	Summary string `json:"summary,omitzero"`
	// Told opens the model's next message.
	Told  string `json:"told,omitzero"`
	Usage Usage  `json:"usage,omitzero"`
	// Again marks a fresh start in the middle of a task, after a check has failed.
	Again bool `json:"again,omitzero"`
}

// startsAfresh reports whether the entry is a compaction after which the model knows nothing of what came before.
func (e Entry) startsAfresh() bool { return e.Compaction != nil && e.Compaction.Told == "" }
