package gate

import (
	"bytes"
	"log/slog"
	"slices"
	"strings"

	"gander/backend/extension/tool"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

// checkDestinations notes the hosts and addresses that a call needs approval for: those that the user has not
// allowed, once a stranger's words could have asked for the user's data to be sent there.
func (g Gate) checkDestinations(c *pendingCall, grants []chat.Grant, safety settings.Safety) {
	// In the sandbox, the proxy asks about each host when it is really reached.
	if c.confined || len(c.plan.Destinations) == 0 || !g.hasReadUntrusted() {
		return
	}
	if !g.hasReadPrivate() && !g.mayCarryListing(c) {
		return
	}
	for _, destination := range c.plan.Destinations {
		if !mayReach(destination.Name, grants, safety) {
			c.destinations = append(c.destinations, destination.Name)
		}
	}
}

// hasReadPrivate reports whether the chat holds any of the user's own data.
func (g Gate) hasReadPrivate() bool {
	return slices.ContainsFunc(g.Chat.Entries(), func(entry chat.Entry) bool {
		return entry.Files != nil || entry.Result != nil && entry.Result.Private
	})
}

// hasReadUntrusted reports whether the chat holds text that a stranger may have written.
func (g Gate) hasReadUntrusted() bool {
	return slices.ContainsFunc(g.Chat.Entries(), func(entry chat.Entry) bool {
		inResult := entry.Result != nil && entry.Result.Untrusted
		inHint := entry.Hint != nil && entry.Hint.Untrusted
		return entry.Files != nil || inResult || inHint
	})
}

// mayReach reports whether a grant or the settings allow a host or a mail address.
func mayReach(name string, grants []chat.Grant, safety settings.Safety) bool {
	if name == "" {
		return false
	}
	isGranted := slices.ContainsFunc(grants, func(granted chat.Grant) bool { return granted.Destination == name })
	isListed := slices.ContainsFunc(
		safety.AllowedHosts,
		func(host string) bool { return strings.EqualFold(host, name) },
	)
	return isGranted || isListed
}

// taint says what a call's result may hold. A file is both private and untrusted: it is the user's, and may have come
// from anyone.
func (c *pendingCall) taint() (private, untrusted bool) {
	switch c.tool.Reach {
	case tool.ReachPaths:
		return c.readOnly, c.readOnly
	case tool.ReachSandbox:
		return true, true
	case tool.ReachComputer, tool.ReachService:
		// A page that Gander fetches is not private, but what an extension finds behind a link may be.
		return len(c.plan.Destinations) == 0 || c.tool.Definition != "", true
	default:
		return false, false
	}
}

// checkRecipient has a call ask if its arguments may carry the chat's private text to a service that the user has not
// allowed. A tool that only reads sends them all the same, as a search does its query.
func (g Gate) checkRecipient(c *pendingCall, grants []chat.Grant, safety settings.Safety) {
	recipient := c.tool.Recipient
	// An app knows nothing of the chat but what its own extension was given.
	if recipient == "" || g.toApp != nil || bytes.Equal(c.Arguments, []byte("{}")) {
		return
	}
	if !mayReach(recipient, grants, safety) && !slices.Contains(c.destinations, recipient) && g.knewPrivateText(c) {
		c.destinations = append(c.destinations, recipient)
	}
}

// knewPrivateText reports whether the model, when it wrote a call, had read something private that came from elsewhere.
func (g Gate) knewPrivateText(c *pendingCall) bool {
	isThisCall := func(call chat.Call) bool { return call.ID == c.ID }
	for _, entry := range g.Chat.Entries() {
		switch {
		case entry.Reply != nil && slices.ContainsFunc(entry.Reply.Calls, isThisCall):
			return false
		case entry.Files != nil, entry.Result != nil && entry.Result.Private && entry.Result.From != c.tool.Recipient:
			return true
		}
	}
	return false
}

// withRecipient names the service in the dialog of a call that checkRecipient has held up.
func (c *pendingCall) withRecipient(preview chat.Preview) chat.Preview {
	if recipient := c.tool.Recipient; recipient != "" && slices.Contains(c.destinations, recipient) {
		preview.Destinations = append(slices.Clip(preview.Destinations), chat.Destination{Name: recipient, Sends: true})
		warning := chat.Effect{Phrase: chat.NewPhrase("effect.warnsOnce", "place", recipient)}
		preview.Effects = append(slices.Clip(preview.Effects), warning)
	}
	return preview
}

// allowRecipient makes a yes hold for the rest of the chat, as its dialog has said.
func (g Gate) allowRecipient(c *pendingCall) {
	recipient := c.tool.Recipient
	chatID := g.Chat.Summary().GrantedTo()
	if recipient == "" || !slices.Contains(c.approved.destinations, recipient) {
		return
	}
	if mayReach(recipient, g.storedGrants().For(chatID), settings.Safety{}) {
		return
	}
	if err := g.saveOffer([]chat.Grant{{ChatID: chatID, Destination: recipient}}, ""); err != nil {
		slog.Warn("the yes to a service was not saved, so it counts once", "error", err)
	}
}
