package chat

// FilesChanged says that a task has changed files. What they are is in the store for undoing.
type FilesChanged struct {
	// Set is the Seq of the entry that opened the task.
	Set int `json:"set"`
	// Count is how many files and folders.
	Count int `json:"count"`
}

// An Undo records that the user took changes back, or had them made again.
type Undo struct {
	Set        int         `json:"set"`
	Redo       bool        `json:"redo,omitzero"`
	Count      int         `json:"count"`
	Exceptions []Exception `json:"exceptions,omitzero"`
	// Along counts the changes of other tasks that built on these, or that these built on, and so went with them.
	Along int `json:"along,omitzero"`
	// Told is what the model hears of it.
	Told string `json:"told"`
}

// An Exception is a file with which an undo could not simply be done.
type Exception struct {
	Path string    `json:"path"`
	Why  Hindrance `json:"why"`
	// Other is the second path that its sentence names.
	Other string `json:"other,omitzero"`
}

// A Hindrance picks the sentence under "hindrance" in the locale files.
type Hindrance string

const (
	HindranceChanged    Hindrance = "changed"    // since, and so it stays
	HindranceBeside     Hindrance = "beside"     // what was in its place is now at Other
	HindranceGone       Hindrance = "gone"       // since
	HindranceLost       Hindrance = "lost"       // its content was not kept
	HindranceUnkept     Hindrance = "unkept"     // it could not be kept now, and so it stays
	HindranceElsewhere  Hindrance = "elsewhere"  // it is at Other
	HindranceYours      Hindrance = "yours"      // it may be the user's own change, and so it stays
	HindranceSuperseded Hindrance = "superseded" // the user had changed or moved it, so there is nothing to redo
)

// A Rewind takes a chat back to before one of the user's messages. The entries stay, but the model no longer sees them.
type Rewind struct {
	// To is the Seq of that message.
	To         int         `json:"to"`
	Exceptions []Exception `json:"exceptions,omitzero"`
	// Told is what the model hears of what stays done.
	Told string `json:"told,omitzero"`
}

// WithoutRewound returns a history without what has been rewound.
func WithoutRewound(entries []Entry) []Entry {
	live, own := entries, false
	for i, entry := range entries {
		if entry.Rewind != nil && !own {
			live = append([]Entry(nil), entries[:i]...)
			own = true
		}
		for entry.Rewind != nil && len(live) > 0 && live[len(live)-1].Seq >= entry.Rewind.To {
			// What was undone of an earlier task stays undone, so the model must still hear of it.
			if undo := live[len(live)-1].Undo; undo != nil && undo.Set < entry.Rewind.To {
				entry.Rewind = &Rewind{To: entry.Rewind.To, Told: undo.Told + "\n" + entry.Rewind.Told}
			}
			live = live[:len(live)-1]
		}
		if own {
			live = append(live, entry)
		}
	}
	return live
}
