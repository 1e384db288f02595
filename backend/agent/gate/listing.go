package gate

import (
	"context"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
)

// FenceIfUnasked returns the fence that a built-in tool would get for a call with no arguments, if that call would run
// without a dialog, and otherwise nil. It runs nothing. The host uses it to learn whether it may list the chat's folder.
func (g Gate) FenceIfUnasked(ctx context.Context, toolName string) *fence.Fence {
	called := g.Tools.Lookup(toolName)
	if called == nil || called.Definition != "" {
		return nil
	}
	c := &pendingCall{Call: chat.Call{Tool: toolName, Arguments: []byte("{}")}, tool: called}
	g.inspect(ctx, c)
	if c.asks || c.refusal != nil || c.plan.Err != nil {
		return nil
	}
	return c.fence
}

// mayCarryListing reports whether a call could send away the names of files that came with the first message.
//
// The user has not asked for those to be read, so they must not make each link on a page need a dialog. An address
// that the model has only copied from the user or from a page carries nothing, and is let through.
func (g Gate) mayCarryListing(c *pendingCall) bool {
	entries := g.Chat.Entries()
	hasListing := slices.ContainsFunc(entries, func(entry chat.Entry) bool {
		return entry.Hint != nil && entry.Hint.Listing != nil
	})
	if !hasListing {
		return false
	}
	// Gander's own tools for the web send nothing but their address. Any other tool may send all of its arguments.
	address := tool.DecodeLoosely[struct{ URL string }](c.Arguments).URL
	if c.tool.Definition != "" || address == "" {
		return true
	}
	return !slices.ContainsFunc(entries, func(entry chat.Entry) bool {
		isPage := entry.Result != nil && entry.Result.Untrusted && entry.Result.Outcome == chat.OutcomeDone
		return isPage && strings.Contains(entry.Result.Text, address) || strings.Contains(entry.Written(), address)
	})
}
