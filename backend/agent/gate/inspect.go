package gate

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/settings"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
	"gander/backend/safety/grant"
)

// More files than this in one go is a bulk change.
const fewFiles = 10

// inspect decides a call as things stand now. The strictest finding wins, and a check that fails asks.
func (g Gate) inspect(ctx context.Context, c *pendingCall) {
	summary := g.Chat.Summary()
	c.inspection = (inspection{refusal: g.flaw(c, summary.Mode)})
	if c.refusal != nil {
		return
	}
	current, settingsErr := g.Settings.Read()
	rule := current.RuleFor(c.tool.Name)
	if rule == settings.RuleNever {
		c.refusal = declined("why.never", "the user never allows this tool. Do not get the same effect another way.")
		return
	}
	book, _ := g.Grants.Read() // one that cannot be read allows nothing
	grants := book.For(summary.GrantedTo())

	g.plan(c, grants, book)
	if c.refusal != nil {
		return
	}
	if !c.readOnly && c.tool.Approval != tool.ApprovalNotNeeded && chat.Planning(g.Chat.Entries()) {
		c.refusal = declined(
			"why.planning",
			"the user wants a plan first, so nothing may change yet. Answer with your plan.",
		)
		return
	}
	g.weighPlaces(c)
	g.weighOverwrites(c)
	if c.refusal != nil {
		return
	}
	if c.plan.Err != nil && c.folders == nil {
		c.why = chat.NewPhrase("why.harmless") // the tool is not called, and the result is the error
		return
	}
	// In the sandbox, the proxy asks about each host when it is really reached.
	if !c.confined && len(c.plan.Destinations) > 0 && g.hasSeenBoth() {
		for _, destination := range c.plan.Destinations {
			if !mayReach(destination.Name, grants, current.Safety) {
				c.destinations = append(c.destinations, destination.Name)
			}
		}
	}
	g.checkRecipient(c, grants, current.Safety)
	always := g.standingYes(c, rule, grants, book)
	switch {
	case settingsErr != nil, rule == settings.RuleAsk, c.tool.Approval == tool.ApprovalAlways:
	case len(c.plan.Threats)+len(c.folders)+len(c.destinations) > 0, c.plan.Unconfined:
	case always != "":
		c.why = chat.NewPhrase(always)
	case c.changed != "" && summary.Mode != chat.ModeAuto: // whatever it now says of itself
	case c.tool.Approval == tool.ApprovalNotNeeded && !c.plan.NeedsApproval:
		c.why = chat.NewPhrase("why.harmless")
	case summary.Mode == chat.ModeAuto:
		c.why = chat.NewPhrase("why.auto")
	case summary.Mode == chat.ModeSmart && !c.plan.NeedsApproval:
		c.why = g.doesNotMatter(ctx, c)
	}
	c.asks = c.why.Key == ""
}

func (g Gate) flaw(c *pendingCall, mode chat.Mode) *refusal {
	switch {
	case mode == chat.ModeChat:
		return declined("why.chatOnly", `this chat is set to "Chat only", which uses no tools.`)
	case c.Flaw == chat.FlawTruncated:
		return flawed(
			"your reply reached its length limit before the arguments were complete. Do the work in smaller calls.",
		)
	case c.Flaw != "":
		return flawed("the arguments were not a JSON object. Call again with valid ones.")
	case c.tool == nil:
		return flawed(fmt.Sprintf("there is no tool named %q. Use one of those offered.", c.Tool))
	}
	// A write would make the folder anew, empty, beside the one that the user moved.
	if _, err := os.Stat(g.Folder); err != nil {
		return flawed("the chat's folder is no longer there.")
	}
	return nil
}

// plan finds what a call would do, and which further folders that takes.
func (g Gate) plan(c *pendingCall, grants []chat.Grant, book grant.Grants) {
	readable := []string{disk.Real(g.Chat.Attachments())}
	for _, folder := range g.Readable {
		readable = append(readable, disk.Real(folder))
	}
	c.fence = g.Fence(g.Folder, grants).With(readable, nil)
	c.fence.Forecast = c.future
	c.plan = c.tool.Plan(c.fence, c.Arguments)
	c.plan.Threats = append(c.plan.Threats, c.opinions...)
	c.confined = c.tool.Reach == tool.ReachSandbox && g.confines(c.plan)
	c.readOnly = c.tool.ReadOnly || c.tool.Unhinted && book.Judged[hashOf(c.tool.Name+c.tool.Definition)] ||
		c.plan.OnlyReads && !c.plan.Unconfined || c.plan.WritesBlocked && c.confined && !c.connects()

	for i, path := range slices.Concat(c.plan.Writes, c.plan.Reads) {
		write := i < len(c.plan.Writes)
		switch c.fence.Access(path, write) {
		case fence.Inside:
		case fence.Outside:
			folder := c.folderFor(path, write)
			c.folders = append(c.folders, chat.Grant{Folder: folder, ReadOnly: !write})
			if write {
				c.fence = c.fence.With(nil, []string{folder})
			} else {
				c.fence = c.fence.With([]string{folder}, nil)
			}
		default:
			c.refusal = declined("why.barred", c.fence.Refusal(path, write).Error()+". Do not try another way.")
			return
		}
	}
	c.allowForNewFolders()
}

// hasSeenBoth reports whether a stranger's words could have asked for the user's data to be sent somewhere.
func (g Gate) hasSeenBoth() bool {
	return g.hasSeenStranger() && slices.ContainsFunc(g.Chat.Entries(), func(entry chat.Entry) bool {
		return entry.Files != nil || entry.Result != nil && entry.Result.Private
	})
}

func (g Gate) hasSeenStranger() bool {
	return slices.ContainsFunc(g.Chat.Entries(), func(entry chat.Entry) bool {
		return entry.Files != nil || entry.Result != nil && entry.Result.Untrusted ||
			entry.Hint != nil && entry.Hint.Untrusted
	})
}

func mayReach(name string, grants []chat.Grant, safety settings.Safety) bool {
	return name != "" &&
		(slices.ContainsFunc(grants, func(allowed chat.Grant) bool { return allowed.Destination == name }) ||
			slices.ContainsFunc(safety.AllowedHosts, func(host string) bool { return strings.EqualFold(host, name) }))
}

// standingYes returns why the user's rule or grant covers a call, or "". Neither covers a tool that has changed.
func (g Gate) standingYes(c *pendingCall, rule settings.Rule, grants []chat.Grant, book grant.Grants) (why string) {
	granted := slices.IndexFunc(grants, c.isWithin)
	switch {
	case rule == settings.RuleAlways:
		why = "why.rule"
	case granted < 0:
		return ""
	case grants[granted].ChatID != "":
		why = "why.chatGrant"
	default:
		why = "why.grant"
	}
	allowed, pinned := book.Definitions[c.tool.Name]
	switch {
	case c.tool.Definition == "" || allowed == c.tool.Definition:
		return why
	case pinned:
		c.changed = text.Diff(allowed, c.tool.Definition)
		return ""
	// A rule that was written into the settings file is for the tool as it is when it is first used.
	case g.Grants.Update(func(book *grant.Grants) { book.Pin(c.tool.Name, c.tool.Definition) }) != nil:
		return ""
	default:
		return why
	}
}

func (c *pendingCall) isWithin(allowed chat.Grant) bool {
	isOutside := func(path string) bool { return !disk.Within(path, allowed.Folder) }
	return allowed.Tool == c.tool.Name && (allowed.Prefix == "" || allowed.Prefix == c.plan.Prefix) &&
		(allowed.Folder == "" || !slices.ContainsFunc(c.places(), isOutside))
}

// places returns where a call works, which for one that does not tell is the chat's folder.
func (c *pendingCall) places() []string {
	named := slices.Concat(c.plan.Reads, c.plan.Writes)
	if c.tool.Reach == tool.ReachPaths {
		return named
	}
	return append(named, c.fence.Folder)
}

// doesNotMatter returns why "Ask when it matters" lets a call through, if it does.
func (g Gate) doesNotMatter(ctx context.Context, c *pendingCall) chat.Phrase {
	few := !c.plan.Deletes && c.plan.Count >= 0 && max(c.plan.Count, c.batchCount) <= fewFiles
	switch {
	case c.readOnly && c.tool.Unhinted:
		return chat.NewPhrase("why.judged")
	case c.readOnly:
		return chat.NewPhrase("why.reads")
	case c.tool.Approval == tool.ApprovalLowRisk && !g.hasSeenStranger():
		return chat.NewPhrase("why.harmless")
	case few && c.tool.Reach == tool.ReachPaths, few && c.confined && g.survey(ctx, c).Whole():
		return chat.NewPhrase("why.few")
	default:
		return chat.Phrase{}
	}
}
