package chat

import "strings"

const (
	turnContextOpen  = "<turn-context>\n"
	turnContextClose = "\n</turn-context>"
)

// TurnContext wraps text in a <turn-context> block, which the system prompt says comes from Gander and not
// from the user. The text may end with a line break or not: the closing tag gets a line of its own either way.
func TurnContext(text string) string {
	return turnContextOpen + strings.TrimSuffix(text, "\n") + turnContextClose
}
