// Package prompt writes what Gander itself says to a model.
package prompt

import (
	"fmt"
	"runtime"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/hint"
	"gander/backend/library/skill"
)

// budgetWindow is the smallest context window at which a model is told its turns left. Smaller models tend to fret over
// that, and run out of room before they run out of turns.
const budgetWindow = 32_000

// Personal is what is known of the user.
type Personal struct {
	// About is what the user has written about themselves.
	About string
	Notes []string
	// NotesLeftOut counts the older notes for which there is no room.
	NotesLeftOut int
	// CanRecall is set if the model has the tool that finds those.
	CanRecall bool
}

// Facts are what a template can use. They hold nothing that changes from step
// to step, such as the time, which would void the provider's prompt cache.
type Facts struct {
	chat.Summary
	Personal
	Extensions []tool.Guide
	Skills     []skill.Skill
	Hints      []hint.File
	// Tools holds the names of the tools.
	Tools []string
}

// System names the operating system.
func (Facts) System() string {
	return map[string]string{"darwin": "macOS", "windows": "Windows", "linux": "Linux"}[runtime.GOOS]
}

// A Turn is what changes from step to step.
type Turn struct {
	Now       time.Time
	Folder    string
	TurnsLeft int
	// Window is the model's context window, in tokens.
	Window   int
	Planning bool
}

// Context returns the block that goes out with a step's last message.
func (t Turn) Context() string {
	rest := ""
	if t.Window >= budgetWindow {
		rest = fmt.Sprintf("Turns left: %d\n", t.TurnsLeft)
	}
	if t.Planning {
		rest += "The user wants a plan first. You may look at things, but change nothing. " +
			"Answer with a short numbered plan, for them to accept or edit.\n"
	}
	now := t.Now.Format("Monday 2006-01-02 15:04 -07:00")
	return chat.TurnContext(fmt.Sprintf("Time: %s\nFolder: %s\n%s", now, t.Folder, rest))
}
