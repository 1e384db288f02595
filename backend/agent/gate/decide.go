package gate

import (
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
)

// fewFiles is the most files that one reply may change before that counts as a bulk change.
const fewFiles = 10

// facts are all that the decision about one call depends on. [Gate.gatherFacts] finds them.
type facts struct {
	mode chat.Mode
	// planning is set while the user waits for a plan.
	planning bool
	// tainted is set if the chat has read text that a stranger may have written.
	tainted bool

	// rule is the user's setting for the tool.
	rule               settings.Rule
	settingsUnreadable bool
	// grant is the scope of the first grant that covers the call.
	grant grantScope
	// definition compares the tool with the one that the rule or the grant was given for.
	definition definitionState

	// These are the properties of the tool; see [tool.Tool].
	reach    tool.Reach
	approval tool.Approval
	unhinted bool

	// invalid tells the model why the call cannot be planned at all.
	invalid string
	// barred tells the model which hidden or ignored path the call names.
	barred string
	// blindOverwrite tells the model what the call would destroy without having seen it.
	blindOverwrite string

	// These come from the plan; see [tool.Plan] and [inspection].
	planFailed    bool
	readOnly      bool
	confined      bool
	unconfined    bool
	needsApproval bool
	deletes       bool
	// files is how many files the call would change, or -1 if that cannot be told.
	files int
	// filesInReply is how many files its reply would have changed by the end of its batch.
	filesInReply int

	// Each of these needs the user's approval in every mode.
	hasThreat      bool
	newFolder      bool
	newDestination bool

	// coverage says whether undo could keep all that a command might change.
	coverage undoCoverage
}

// A grantScope says where a grant holds.
type grantScope int

const (
	noGrant grantScope = iota
	chatGrant
	permanentGrant
)

// A definitionState says whether a rule or a grant still applies to an extension's tool.
type definitionState int

const (
	// definitionSame also stands for a built-in tool, and for a call that no rule or grant covers.
	definitionSame definitionState = iota
	definitionChanged
	// definitionUnsaved means that the definition could not be pinned, so a later change would go unnoticed.
	definitionUnsaved
)

// An undoCoverage is the result of surveying a call's folders.
type undoCoverage int

const (
	notSurveyed undoCoverage = iota
	fullyCovered
	partlyCovered
)

// A ruling is what the gate does with a call.
type ruling int

const (
	// ask is the zero value, so that nothing is allowed by omission.
	ask ruling = iota
	allow
	deny
)

// A verdict is a ruling with its reason.
type verdict struct {
	ruling ruling
	// reason is the locale key that the user is shown for an allow or a deny, and one of the constants below for an
	// ask. It is empty if a call is denied for a mistake of the model's.
	reason string
	// message tells the model why a call is denied.
	message string
}

// These are the reasons to ask.
const (
	askSettingsUnreadable = "the settings cannot be read"
	askRule               = "the user's rule says to ask"
	askAlways             = "the tool always asks"
	askThreat             = "a threat was found"
	askNewFolder          = "it uses a folder that is not allowed yet"
	askNewDestination     = "it could send private data to a new destination"
	askUnconfined         = "it wants to leave the sandbox"
	askToolChanged        = "the tool has changed since it was allowed"
	askMode               = "the mode asks before each call"
	askPlan               = "its plan needs approval"
	askBulk               = "it deletes files, or changes many"
	askNotUndoable        = "it could not be wholly undone"
	// askNotSurveyed is not final: the caller can survey the folders, which is slow, and decide again.
	askNotSurveyed = "its folders have not been surveyed"
)

const chatOnlyMessage = `this chat is set to "Chat only", which uses no tools.`

func allowed(reason string) verdict { return verdict{ruling: allow, reason: reason} }

func asked(reason string) verdict { return verdict{ruling: ask, reason: reason} }

func denied(reason, message string) verdict {
	return verdict{ruling: deny, reason: reason, message: message}
}

// decide says whether a call may run. It is a pure function, and the strictest finding wins.
func decide(f facts) verdict {
	if outright, found := decideOutright(f); found {
		return outright
	}
	if reason := mustAsk(f); reason != "" {
		return asked(reason)
	}
	if reason := standingPermission(f); reason != "" {
		return allowed(reason)
	}
	return decideByMode(f)
}

// decideOutright returns the verdict on a call that the user is never asked about.
// Its cases are in the order in which their facts are gathered, so that gathering can stop at the first that holds.
func decideOutright(f facts) (_ verdict, found bool) {
	switch {
	case f.mode == chat.ModeChat:
		return denied("why.chatOnly", chatOnlyMessage), true
	case f.invalid != "":
		return denied("", f.invalid), true
	case f.rule == settings.RuleNever:
		return denied("why.never", "the user never allows this tool. Do not get the same effect another way."), true
	case f.barred != "":
		return denied("why.barred", f.barred+". Do not try another way."), true
	case f.planning && !f.readOnly && f.approval != tool.ApprovalNotNeeded:
		const message = "the user wants a plan first, so nothing may change yet. Answer with your plan."
		return denied("why.planning", message), true
	case f.blindOverwrite != "":
		return denied("", f.blindOverwrite+"."), true
	case f.planFailed && !f.newFolder:
		// The tool is not called, and the result is the plan's error. An error about a
		// folder that is not allowed could tell what is in there, so that one asks.
		return allowed("why.harmless"), true
	default:
		return verdict{}, false
	}
}

// mustAsk returns a reason to ask that overrules every mode and grant, or "".
func mustAsk(f facts) string {
	switch {
	case f.settingsUnreadable:
		return askSettingsUnreadable
	case f.rule == settings.RuleAsk:
		return askRule
	case f.approval == tool.ApprovalAlways:
		return askAlways
	case f.hasThreat:
		return askThreat
	case f.newFolder:
		return askNewFolder
	case f.newDestination:
		return askNewDestination
	case f.unconfined:
		return askUnconfined
	default:
		return ""
	}
}

// standingPermission returns the reason why the user's rule or grant covers a call, or "".
func standingPermission(f facts) string {
	switch {
	case f.definition != definitionSame:
		return ""
	case f.rule == settings.RuleAlways:
		return "why.rule"
	case f.grant == chatGrant:
		return "why.chatGrant"
	case f.grant == permanentGrant:
		return "why.grant"
	default:
		return ""
	}
}

// decideByMode decides a call that no rule or grant covers.
func decideByMode(f facts) verdict {
	switch {
	case f.definition == definitionChanged && f.mode != chat.ModeAuto:
		// What a changed tool now says of itself, such as that it only reads, is not believed.
		return asked(askToolChanged)
	case f.approval == tool.ApprovalNotNeeded && !f.needsApproval:
		return allowed("why.harmless")
	case f.mode == chat.ModeAuto:
		return allowed("why.auto")
	case f.mode == chat.ModeSmart:
		return decideSmart(f)
	default:
		return asked(askMode)
	}
}

// decideSmart is the mode "Ask when it matters". It allows reading, and small changes that can be undone.
func decideSmart(f facts) verdict {
	isSmall := !f.deletes && f.files >= 0 && max(f.files, f.filesInReply) <= fewFiles
	switch {
	case f.needsApproval:
		return asked(askPlan)
	case f.readOnly && f.unhinted:
		return allowed("why.judged")
	case f.readOnly:
		return allowed("why.reads")
	case f.approval == tool.ApprovalLowRisk && !f.tainted:
		return allowed("why.harmless")
	case !isSmall:
		return asked(askBulk)
	case f.reach == tool.ReachPaths, f.confined && f.coverage == fullyCovered:
		return allowed("why.few")
	case f.confined && f.coverage == notSurveyed:
		return asked(askNotSurveyed)
	default:
		return asked(askNotUndoable)
	}
}
