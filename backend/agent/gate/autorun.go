package gate

import (
	"cmp"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/autorun"
	"gander/backend/safety/fence"
)

// checkAutorun adds a threat for each way in which a call's changes would act beyond the chat's folders: as a file that
// the system runs later, or through a hard link. A threat makes the call ask in every mode.
func (g Gate) checkAutorun(c *pendingCall) {
	if c.readOnly {
		return
	}
	paths := c.plan.Changes
	if c.tool.Reach == tool.ReachPaths {
		paths = slices.Concat(c.plan.Writes, paths)
	}
	if len(paths) == 0 {
		return
	}
	paths = slices.Concat(paths, g.checkHardLinks(c))
	transfers := slices.Concat(c.plan.Moves, c.plan.Transfers)
	for i, transfer := range transfers {
		if transfer.From != "" {
			transfers[i].From = cmp.Or(c.fence.Forecast.Source(transfer.From), transfer.From)
		}
	}
	findings := autorunPlaces(c.fence).Among(paths, transfers)
	c.autorun = slices.DeleteFunc(findings, func(found autorun.Finding) bool { return c.cannotWrite(found.Path) })
	for _, kind := range autorun.Kinds() {
		var files []string
		for _, found := range c.autorun {
			if found.Kind == kind {
				files = append(files, found.Path)
			}
		}
		if files != nil {
			c.plan.Threats = append(c.plan.Threats, autorunThreat(kind, fence.List(c.fence.Folder, files)))
		}
	}
}

// cannotWrite reports whether the sandbox will keep a command from a path, so that there is nothing to ask about.
func (c *pendingCall) cannotWrite(path string) bool {
	return c.confined && c.fence.Root(path, true) == ""
}

func autorunPlaces(within *fence.Fence) *autorun.Places {
	return autorun.Find(within.Writable(), within.Hidden)
}

func autorunThreat(kind autorun.Kind, name string) chat.Threat {
	return chat.Threat{Kind: chat.ThreatSystem, Risk: chat.RiskHigh, Phrase: chat.NewPhrase(string(kind), "name", name)}
}

// sealedFor returns the places that the sandbox keeps a command from changing. It leaves out those that the command is
// seen to change, which the user is asked about, and those that go along with a folder, as in "rm -r .git".
func sealedFor(within *fence.Fence, plan tool.Plan) []string {
	return slices.DeleteFunc(autorunPlaces(within).Sealed(), func(place string) bool {
		overlaps := func(path string) bool { return disk.Within(path, place) || disk.Within(place, path) }
		return slices.ContainsFunc(plan.Changes, overlaps)
	})
}
