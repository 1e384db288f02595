package chat

// FilesChanged says that a task has changed files. What they are is in the store for undoing.
type FilesChanged struct {
	// Set is the Seq of the entry that opened the task.
	Set int `json:"set"`
	// Count is how many files and folders have changed.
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

// An Exception is a file that an undo could not simply put back.
type Exception struct {
	Path string    `json:"path"`
	Why  Hindrance `json:"why"`
	// Other is the second path that its sentence names.
	Other string `json:"other,omitzero"`
}

// A Hindrance is why a file is an [Exception]. It picks the sentence under "hindrance" in the locale files.
type Hindrance string

const (
	// HindranceChanged means that the file has changed since, and so stays.
	HindranceChanged Hindrance = "changed"
	// HindranceBeside means that what was in the file's place is now at Other.
	HindranceBeside Hindrance = "beside"
	// HindranceGone means that the file has gone since.
	HindranceGone Hindrance = "gone"
	// HindranceLost means that the file's content was not kept.
	HindranceLost Hindrance = "lost"
	// HindranceUnkept means that the file could not be kept now, and so stays.
	HindranceUnkept Hindrance = "unkept"
	// HindranceElsewhere means that the file is at Other.
	HindranceElsewhere Hindrance = "elsewhere"
	// HindranceYours means that the change may be the user's own, and so stays.
	HindranceYours Hindrance = "yours"
	// HindranceSuperseded means that the user had changed or moved the file, so there is nothing to redo.
	HindranceSuperseded Hindrance = "superseded"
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
	// The entries are copied only once there is a rewind, since most histories have none.
	live := entries
	isCopy := false
	for i, entry := range entries {
		if entry.Rewind != nil && !isCopy {
			live = append([]Entry(nil), entries[:i]...)
			isCopy = true
		}
		for entry.Rewind != nil && len(live) > 0 && live[len(live)-1].Seq >= entry.Rewind.To {
			// What was undone of an earlier task stays undone, so the model must still hear of it.
			if undo := live[len(live)-1].Undo; undo != nil && undo.Set < entry.Rewind.To {
				entry.Rewind = &Rewind{To: entry.Rewind.To, Told: undo.Told + "\n" + entry.Rewind.Told}
			}
			live = live[:len(live)-1]
		}
		if isCopy {
			live = append(live, entry)
		}
	}
	return live
}
