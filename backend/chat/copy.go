package chat

import "slices"

// VisibleEntries returns a history without what has been rewound or retried.
func VisibleEntries(entries []Entry) []Entry {
	entries = WithoutRewound(entries)
	retracted := retractedSeqs(entries)
	return slices.DeleteFunc(slices.Clone(entries), func(entry Entry) bool { return retracted[entry.Seq] })
}

// CopyForNewChat returns a history for another chat: numbered anew, and without the changes to files, which only its
// own can undo.
func CopyForNewChat(history []Entry) []Entry {
	entries := slices.DeleteFunc(VisibleEntries(history), func(entry Entry) bool { return entry.Changed != nil })
	for i := range entries {
		entry := &entries[i]
		entry.Seq = i + 1
		if entry.Resume != nil {
			entry.Resume = &Resume{Compact: entry.Resume.Compact}
		}
		if entry.Rewind != nil {
			entry.Rewind = &Rewind{To: i + 1, Told: entry.Rewind.Told}
		}
		if entry.Undo != nil {
			entry.Undo = &Undo{Told: entry.Undo.Told}
		}
	}
	return entries
}
