package gate

import (
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/autorun"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
	"gander/backend/safety/undo"
)

// A pendingCall is one call on its way through the gate.
type pendingCall struct {
	chat.Call
	tool *tool.Tool
	// batchCount is how many files its reply would have changed after its batch.
	batchCount int
	// opinions are the findings of the optional checks, which are asked once.
	opinions []chat.Threat
	// outdated is set if anything may have happened since it was inspected.
	outdated bool
	// approved is what the user has said yes to.
	approved     *inspection
	egress       *egress
	privateHosts *privateHosts
	// forecast is the disk that it is being inspected on, if that is not the real one.
	forecast *forecast.Disk
	// watch is set while it runs, if it may change files.
	watch *undo.Watch

	inspection
}

func (c *pendingCall) planned() PlannedCall { return PlannedCall{c.Call, c.tool, c.plan} }

// An inspection is what the gate has found of a call. With neither refusal nor asks, it may run.
type inspection struct {
	plan tool.Plan
	// fence includes the folders that it asks for.
	fence    *fence.Fence
	readOnly bool
	confined bool // a command, in the sandbox
	coverage *undo.Coverage
	// listed is its part of the dialog's list of files.
	listed []chat.Move
	// newFolders are those that have to be made for a command.
	newFolders []string

	refusal *refusal
	asks    bool
	why     chat.Phrase // it may run

	// These take a yes in every mode.
	folders      []chat.Grant
	destinations []string
	autorun      []autorun.Finding
	hardLinked   []string // files with a name outside the folders
	// changed is the difference from the definition that the user had allowed.
	changed string
}

// A refusal is the result of a call that did not run.
type refusal struct {
	outcome chat.Outcome
	why     chat.Phrase
	text    string // for the model
}

func failed(text string) *refusal {
	return &refusal{outcome: chat.OutcomeFailed, text: "Not run: " + text}
}

func declined(why, text string) *refusal {
	return &refusal{chat.OutcomeDeclined, chat.NewPhrase(why), "Not run: " + text}
}

func stopped() *refusal {
	return &refusal{outcome: chat.OutcomeStopped, text: "Not run: the user stopped the task."}
}

// isCovered reports whether the user's yes was to all that the call would do now, and if so lets it run.
func (c *pendingCall) isCovered() bool {
	was := c.approved
	if was == nil || c.exceeds(was.plan) || c.plan.Count > was.plan.Count || c.plan.Count < 0 && was.plan.Count >= 0 ||
		slices.ContainsFunc(c.folders, func(folder chat.Grant) bool { return !was.asksFor(folder) }) {
		return false
	}
	c.why = was.why
	return true
}

// asksFor reports whether a folder is among those that the call asks for, or lies in one.
func (i *inspection) asksFor(needed chat.Grant) bool {
	return slices.ContainsFunc(i.folders, func(asked chat.Grant) bool {
		return disk.Within(needed.Folder, asked.Folder) && (needed.ReadOnly || !asked.ReadOnly)
	})
}

// mayWriteAnywhere reports whether the call has to be watched without knowing which files it will change.
func (c *pendingCall) mayWriteAnywhere() bool {
	switch c.tool.Reach {
	case tool.ReachSandbox:
		return !c.readOnly && !c.plan.Exact
	case tool.ReachComputer:
		return !c.tool.ReadOnly // the model's judgement may be wrong
	default:
		return false
	}
}

// connects reports whether a command is seen to use the network.
func (c *pendingCall) connects() bool {
	return slices.ContainsFunc(
		c.plan.Effects,
		func(effect chat.Effect) bool { return effect.Phrase.Key == "effect.network" },
	)
}

func (c *pendingCall) isLasting() bool {
	switch c.tool.Reach {
	case tool.ReachSandbox:
		return !c.confined && !c.readOnly || c.egress != nil && c.egress.used.Load()
	case tool.ReachComputer, tool.ReachService:
		return !c.readOnly
	default:
		return false
	}
}

// taint says what a call's result may hold. A file is both: it is the user's, and may have come from anyone.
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
