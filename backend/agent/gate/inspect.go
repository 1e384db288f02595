package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/settings"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
	"gander/backend/safety/grant"
)

// inspect finds the facts about a call as things stand now, has [decide] rule on them, and notes that on the call.
func (g Gate) inspect(ctx context.Context, c *pendingCall) {
	c.inspection = inspection{}
	found := g.gatherFacts(c)
	decision := decide(found)
	if decision.reason == askNotSurveyed {
		found.coverage = partlyCovered
		if g.survey(ctx, c).Whole() {
			found.coverage = fullyCovered
		}
		decision = decide(found)
	}

	switch {
	case decision.ruling == allow:
		c.why = chat.NewPhrase(decision.reason)
	case decision.ruling == ask:
		c.asks = true
	case decision.reason == "":
		c.refusal = failed(decision.message)
	default:
		c.refusal = declined(decision.reason, decision.message)
	}
}

// gatherFacts finds the facts about a call, and fills in its inspection on the way. It stops as soon as they
// decide the call outright, so that a tool which is never allowed is not even planned.
func (g Gate) gatherFacts(c *pendingCall) facts {
	summary := g.Chat.Summary()
	f := facts{mode: summary.Mode, invalid: g.whyInvalid(c)}
	isDecided := func() bool {
		_, found := decideOutright(f)
		return found
	}
	if isDecided() {
		return f
	}

	current, err := g.Settings.Read()
	f.settingsUnreadable = err != nil
	f.rule = current.RuleFor(c.tool.Name)
	f.reach = c.tool.Reach
	f.approval = c.tool.Approval
	f.unhinted = c.tool.Unhinted
	if isDecided() {
		return f
	}

	stored := g.storedGrants()
	grants := stored.For(summary.GrantedTo())
	g.planCall(c, grants, stored)
	f.barred = errorText(c.findFolders())
	f.planFailed = c.plan.Err != nil
	f.newFolder = len(c.folders) > 0
	f.readOnly = c.readOnly
	// Going through a long history takes time, so it is done only where the answer can matter.
	if !c.readOnly {
		f.planning = chat.Planning(g.Chat.Entries())
	}
	if isDecided() {
		return f
	}

	if !f.planFailed {
		g.checkAutorun(c)
		f.blindOverwrite = errorText(g.checkOverwrites(c))
	}
	if isDecided() {
		return f
	}

	g.checkDestinations(c, grants, current.Safety)
	g.checkRecipient(c, grants, current.Safety)
	f.newDestination = len(c.destinations) > 0
	f.hasThreat = len(c.plan.Threats) > 0
	f.confined = c.confined
	f.unconfined = c.plan.Unconfined
	f.needsApproval = c.plan.NeedsApproval
	f.deletes = c.plan.Deletes
	f.files = c.plan.Count
	f.filesInReply = c.filesInReply
	f.grant = c.grantAmong(grants)
	if f.rule == settings.RuleAlways || f.grant != noGrant {
		f.definition = g.checkDefinition(c, stored)
	}
	if c.tool.Approval == tool.ApprovalLowRisk {
		f.tainted = g.hasReadUntrusted()
	}
	return f
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// whyInvalid tells the model why a call cannot be planned at all. It returns "" for one that can.
func (g Gate) whyInvalid(c *pendingCall) string {
	switch {
	case c.Flaw == chat.FlawTruncated:
		return "your reply reached its length limit before the arguments were complete. Do the work in smaller calls."
	case c.Flaw != "":
		return "the arguments were not a JSON object. Call again with valid ones."
	case c.tool == nil:
		return fmt.Sprintf("there is no tool named %q. Use one of those offered.", c.Tool)
	}
	// A write would make the folder anew, empty, beside the one that the user moved.
	if _, err := os.Stat(g.Folder); err != nil {
		return "the chat's folder is no longer there."
	}
	return ""
}

// planCall has the tool say what a call would do inside the chat's fence.
func (g Gate) planCall(c *pendingCall, grants []chat.Grant, stored grant.Grants) {
	readable := []string{disk.Real(g.Chat.Attachments())}
	for _, folder := range g.Readable {
		readable = append(readable, disk.Real(folder))
	}
	c.fence = g.Fence(g.Folder, grants).With(readable, nil)
	c.fence.Forecast = c.forecast
	c.plan = c.tool.Plan(c.fence, c.Arguments)
	c.plan.Threats = append(c.plan.Threats, c.opinions...)
	c.confined = c.tool.Reach == tool.ReachSandbox && g.confines(c.plan)

	judgedReadOnly := c.tool.Unhinted && stored.Judged[judgedKey(c.tool.Name, c.tool.Definition)]
	plainlyReads := c.plan.OnlyReads && !c.plan.Unconfined
	keptFromWriting := c.plan.WritesBlocked && c.confined && !c.connects()
	c.readOnly = c.tool.ReadOnly || judgedReadOnly || plainlyReads || keptFromWriting
}

// findFolders notes the further folders that a plan needs, and widens the call's fence by them.
// It fails if the plan names a path that is hidden or ignored.
func (c *pendingCall) findFolders() error {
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
			// The path stays barred even if the disk has changed since Access looked at it.
			return cmp.Or(c.fence.Refusal(path, write), fmt.Errorf("%s may not be used", path))
		}
	}
	c.allowForNewFolders()
	return nil
}

// grantAmong returns the scope of the first grant that covers a call.
func (c *pendingCall) grantAmong(grants []chat.Grant) grantScope {
	i := slices.IndexFunc(grants, c.isWithin)
	switch {
	case i < 0:
		return noGrant
	case grants[i].ChatID != "":
		return chatGrant
	default:
		return permanentGrant
	}
}

// isWithin reports whether a grant covers the call: its tool, the start of its command, and where it works.
func (c *pendingCall) isWithin(granted chat.Grant) bool {
	if granted.Tool != c.tool.Name || granted.Prefix != "" && granted.Prefix != c.plan.Prefix {
		return false
	}
	isOutside := func(path string) bool { return !disk.Within(path, granted.Folder) }
	return granted.Folder == "" || !slices.ContainsFunc(c.places(), isOutside)
}

// places returns the paths that a call works on. For a tool that may touch more than it names, they include the chat's
// folder.
func (c *pendingCall) places() []string {
	named := slices.Concat(c.plan.Reads, c.plan.Writes)
	if c.tool.Reach == tool.ReachPaths {
		return named
	}
	return append(named, c.fence.Folder)
}

// checkDefinition compares a tool with the definition that was pinned when the user allowed it.
func (g Gate) checkDefinition(c *pendingCall, stored grant.Grants) definitionState {
	pinned, isPinned := stored.Definitions[c.tool.Name]
	if c.tool.Definition == "" || pinned == c.tool.Definition {
		return definitionSame
	}
	if isPinned {
		c.definitionDiff = text.Diff(pinned, c.tool.Definition)
		return definitionChanged
	}
	// A rule that was written into the settings file is for the tool as it is when it is first used.
	err := g.grants.Update(func(stored *grant.Grants) { stored.Pin(c.tool.Name, c.tool.Definition) })
	if err != nil {
		return definitionUnsaved
	}
	return definitionSame
}
