package tool

import (
	"gander/backend/chat"
	"gander/backend/safety/forecast"
)

// A Plan is what a call would do. The user is shown it, and the gate judges it. Its paths are resolved.
type Plan struct {
	// Preview is what the dialog shows. The gate fills in its CallID and Action.
	chat.Preview
	// Err is why the call cannot work. If it is set, the tool is not run, and the model is told the error.
	Err error
	// Reads are the paths that the call reads.
	Reads []string
	// Writes are the paths that the call creates, changes or removes.
	Writes []string
	// Destroys are the paths among the Writes whose present content would be lost.
	Destroys []string
	// Count is how many files the call would change, or -1 if that cannot be told.
	Count int
	// Deletes is set if the call removes files.
	Deletes bool
	// Unmatched are the call's patterns that match no file.
	Unmatched []string
	// NeedsApproval has the user asked about this call, although its tool usually needs no approval.
	NeedsApproval bool
	// Replaces describes the existing files that would get new content.
	// The gate compares them with the versions that the model has seen.
	Replaces []Overwrite
	// Simulate makes the call's changes on a forecast, for the plans of later calls. It may be nil.
	Simulate func(future *forecast.Disk)
	// UndoAdvice is the locale key of a sentence on how to take back a call that changes no file.
	UndoAdvice string

	// The remaining fields are mainly for a shell command.

	// OnlyReads is set if the command's text shows that it only reads.
	OnlyReads bool
	// WritesBlocked is set if the model has asked that the command be kept from writing.
	WritesBlocked bool
	// Unconfined is set if the model has asked to run the command outside the sandbox.
	Unconfined bool
	// Prefix is the start of the command, by which the user can allow similar ones.
	Prefix string
	// Exact is set if the command can change nothing but its Changes.
	Exact bool
	// Files is how many files the command works on, if it is Exact.
	Files int
	// Changes are the paths that the command may create, move, remove or write to. A folder stands for all
	// that is in it, and a link that is written through comes with its target. Those that it removes are
	// also in Destroys. Without Exact, these lists hold only as much as could be told.
	Changes []string
	// Overwrites are the files among the Changes, or inside them, whose present content may be written to or replaced.
	// A file tool names here, and not in Destroys, a file that it has to write into.
	Overwrites []string
	// InPlace are the files that a command may change where they are, and so under all their names.
	InPlace []string
	// Transfers are a command's moves and copies, each from where its content is now. A new link has no From.
	Transfers []chat.Move
}
