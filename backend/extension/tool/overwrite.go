package tool

import "errors"

// An Overwrite describes the file that a call would give new content, as it was when the call was planned.
type Overwrite struct {
	Path  string
	Scope Scope
	// Sum is a hash of the content. It is empty if the file could not be read.
	Sum string
	// IsEmpty is set if the file has no content to lose.
	IsEmpty bool
	// Before and After are the text that would go, and the text that would take its place.
	Before, After string
}

// A Scope is how much of a file a call replaces.
type Scope int

const (
	// ScopeAll replaces all that the file holds.
	ScopeAll Scope = iota
	// ScopeCells replaces what is at some positions, whatever that is by now.
	ScopeCells
	// ScopePassage replaces a passage that the call quotes, and so fails by itself if that has changed.
	ScopePassage
	// ScopeCommand is ScopeAll for a command, as in "mv a b". Its new content does not come from what the model
	// remembers of the file, so a file that has changed is asked about, and not refused.
	ScopeCommand
)

// ErrChanged follows the name of a file that the model may not overwrite as it is.
var ErrChanged = errors.New("has changed since you last read or wrote it, so nothing was written; " +
	"read it again with read_file, and keep what is new in it")
