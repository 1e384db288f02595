package gate

import (
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

// checkDestinations notes the hosts and addresses that a call needs approval for: those that the user has not
// allowed, once a stranger's words could have asked for the user's data to be sent there.
func (g Gate) checkDestinations(c *pendingCall, grants []chat.Grant, safety settings.Safety) {
	// In the sandbox, the proxy asks about each host when it is really reached.
	if c.confined || len(c.plan.Destinations) == 0 || !g.hasReadUntrusted() || !g.hasReadPrivate() {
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
