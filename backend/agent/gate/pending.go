package gate

import (
	"reflect"
	"slices"
	"strings"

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
	// filesInReply is how many files the call's reply would have changed by the end of its batch.
	filesInReply int
	// opinions are the findings of the optional checks, which are asked only once.
	opinions []chat.Threat
	// outdated is set if other calls may have run since the call was inspected.
	outdated bool
	// approved is the inspection that the user has said yes to.
	approved *inspection
	// egress is set once the call runs.
	egress *egress
	// privateHosts is shared by the calls of one batch.
	privateHosts *privateHosts
	// forecast is the disk that the call is being inspected on, if that is not the real one.
	forecast *forecast.Disk
	// watch is set while the call runs, if it may change files.
	watch *undo.Watch

	inspection
}

func (c *pendingCall) planned() PlannedCall {
	return PlannedCall{Call: c.Call, Tool: c.tool, Plan: c.plan}
}

// An inspection is what the gate has found out about a call. If neither refusal nor asks is set, the call may run.
type inspection struct {
	plan tool.Plan
	// fence includes the folders that the call asks for.
	fence    *fence.Fence
	readOnly bool
	// confined is set for a command that runs in the sandbox.
	confined bool
	// coverage is nil until the call's folders have been surveyed.
	coverage *undo.Coverage
	// listed is the call's part of the dialog's list of files.
	listed []chat.Move
	// newFolders are the folders that have to be made for a command.
	newFolders []string

	refusal *refusal
	asks    bool
	// why is the reason that the call may run.
	why chat.Phrase

	// folders and destinations are not allowed yet, and need approval in every mode.
	folders      []chat.Grant
	destinations []string
	// autorun lists the changed files that the system would run later, outside the sandbox.
	autorun []autorun.Finding
	// hardLinked lists the changed files that have a hard link outside the chat's folders.
	hardLinked []string
	// definitionDiff is the difference from the tool's definition that the user had allowed.
	definitionDiff string
}

// A refusal is the result of a call that did not run.
type refusal struct {
	outcome chat.Outcome
	why     chat.Phrase
	// text is what the model is told.
	text string
}

const notRun = "Not run: "

// reason returns the refusal's text for use inside another sentence.
func (r *refusal) reason() string { return strings.TrimPrefix(r.text, notRun) }

// failed refuses a call that cannot work.
func failed(text string) *refusal {
	return &refusal{outcome: chat.OutcomeFailed, text: notRun + text}
}

// declined refuses a call that is not allowed. why is a locale key.
func declined(why, text string) *refusal {
	return &refusal{outcome: chat.OutcomeDeclined, why: chat.NewPhrase(why), text: notRun + text}
}

func stopped() *refusal {
	return &refusal{outcome: chat.OutcomeStopped, text: notRun + "the user stopped the task."}
}

// reuseApproval lets a call run on the user's earlier yes, if that was to all that it would do now.
// It reports whether it has.
func (c *pendingCall) reuseApproval() bool {
	was := c.approved
	if was == nil || c.exceeds(was.plan) {
		return false
	}
	changesMore := c.plan.Count > was.plan.Count || c.plan.Count < 0 && was.plan.Count >= 0
	needsMore := slices.ContainsFunc(c.folders, func(folder chat.Grant) bool { return !was.asksFor(folder) })
	if changesMore || needsMore {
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
		// A tool that the model has judged to be read-only is watched too, since the model may be wrong.
		return !c.tool.ReadOnly
	default:
		return false
	}
}

// connects reports whether a command is seen to use the network.
func (c *pendingCall) connects() bool { return c.hasEffect("effect.network") }

func (c *pendingCall) hasEffect(key string) bool {
	return slices.ContainsFunc(c.plan.Effects, func(effect chat.Effect) bool { return effect.Phrase.Key == key })
}

// isLasting reports whether a call may have done something that Gander cannot undo.
func (c *pendingCall) isLasting() bool {
	switch c.tool.Reach {
	case tool.ReachSandbox:
		hasConnected := c.egress != nil && c.egress.used.Load()
		return hasConnected || !c.confined && !c.readOnly
	case tool.ReachComputer, tool.ReachService:
		return !c.readOnly
	default:
		return false
	}
}

// exceeds reports whether a call now has a threat or a file that its dialog did not show.
func (c *pendingCall) exceeds(shown tool.Plan) bool {
	for _, threat := range c.plan.Threats {
		if !slices.ContainsFunc(shown.Threats, func(old chat.Threat) bool { return reflect.DeepEqual(old, threat) }) {
			return true
		}
	}
	return listsMore(c.plan, shown)
}

// listsMore reports whether a plan would do something to a file that an earlier plan of the same call had not listed.
func listsMore(now, shown tool.Plan) bool {
	known := map[[2]string]int{}
	for _, move := range listedIn(shown) {
		known[[2]string{move.From, move.To}] = move.Files
	}
	return slices.ContainsFunc(listedIn(now), func(move chat.Move) bool {
		files, isKnown := known[[2]string{move.From, move.To}]
		return !isKnown || move.Files > files
	})
}

// listedIn returns the files that a dialog lists: those of a batch, and those behind a command's patterns.
func listedIn(plan tool.Plan) []chat.Move {
	moves := slices.Clone(plan.Moves)
	for _, effect := range plan.Effects {
		moves = append(moves, effect.Moves...)
	}
	return moves
}
