// Package filetool is what the built-in tools for files share.
//
// Each tool first makes a plan from its arguments. The gate judges the plan, shows it, and
// prepares to undo it. The tool then does what the plan says, and nothing else.
package filetool

import (
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
)

// PlanRead returns the plan of a tool that looks at one path.
func PlanRead(within *fence.Fence, path string) tool.Plan {
	path = within.Follow(within.Existing(path))
	return tool.Plan{Preview: chat.Preview{Place: path}, Reads: []string{path}}
}
