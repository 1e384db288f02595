package gate

import (
	"fmt"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
)

// expect compares a verdict's ruling and reason. A denial must also tell the model something.
func expect(t *testing.T, f facts, want verdict) {
	t.Helper()
	got := decide(f)
	if got.ruling != want.ruling || got.reason != want.reason || (got.message != "") != (want.ruling == deny) {
		t.Errorf("got %+v, want %+v, for %+v", got, want, f)
	}
}

func TestEachModeRuleGrantAndThreat(t *testing.T) {
	var (
		chatOnly  = denied("why.chatOnly", "")
		never     = denied("why.never", "")
		byRule    = allowed("why.rule")
		inChat    = allowed("why.chatGrant")
		always    = allowed("why.grant")
		auto      = allowed("why.auto")
		few       = allowed("why.few")
		ruleAsks  = asked(askRule)
		modeAsks  = asked(askMode)
		dangerous = asked(askThreat)
	)
	// The call is a file tool's change to one file. A row's three verdicts are for no grant, a grant in this chat,
	// and a grant in every chat.
	table := []struct {
		mode       chat.Mode
		rule       settings.Rule
		harmless   [3]verdict
		withThreat verdict
	}{
		{chat.ModeChat, settings.RuleByMode, [3]verdict{chatOnly, chatOnly, chatOnly}, chatOnly},
		{chat.ModeChat, settings.RuleAlways, [3]verdict{chatOnly, chatOnly, chatOnly}, chatOnly},
		{chat.ModeChat, settings.RuleAsk, [3]verdict{chatOnly, chatOnly, chatOnly}, chatOnly},
		{chat.ModeChat, settings.RuleNever, [3]verdict{chatOnly, chatOnly, chatOnly}, chatOnly},

		{chat.ModeApprove, settings.RuleByMode, [3]verdict{modeAsks, inChat, always}, dangerous},
		{chat.ModeApprove, settings.RuleAlways, [3]verdict{byRule, byRule, byRule}, dangerous},
		{chat.ModeApprove, settings.RuleAsk, [3]verdict{ruleAsks, ruleAsks, ruleAsks}, ruleAsks},
		{chat.ModeApprove, settings.RuleNever, [3]verdict{never, never, never}, never},

		{chat.ModeSmart, settings.RuleByMode, [3]verdict{few, inChat, always}, dangerous},
		{chat.ModeSmart, settings.RuleAlways, [3]verdict{byRule, byRule, byRule}, dangerous},
		{chat.ModeSmart, settings.RuleAsk, [3]verdict{ruleAsks, ruleAsks, ruleAsks}, ruleAsks},
		{chat.ModeSmart, settings.RuleNever, [3]verdict{never, never, never}, never},

		{chat.ModeAuto, settings.RuleByMode, [3]verdict{auto, inChat, always}, dangerous},
		{chat.ModeAuto, settings.RuleAlways, [3]verdict{byRule, byRule, byRule}, dangerous},
		{chat.ModeAuto, settings.RuleAsk, [3]verdict{ruleAsks, ruleAsks, ruleAsks}, ruleAsks},
		{chat.ModeAuto, settings.RuleNever, [3]verdict{never, never, never}, never},
	}
	for _, row := range table {
		t.Run(fmt.Sprintf("%s with the rule %q", row.mode, row.rule), func(t *testing.T) {
			for i, scope := range []grantScope{noGrant, chatGrant, permanentGrant} {
				f := facts{mode: row.mode, rule: row.rule, grant: scope, reach: tool.ReachPaths, files: 1}
				expect(t, f, row.harmless[i])
				f.hasThreat = true
				expect(t, f, row.withThreat)
			}
		})
	}
}

func TestWhatOverrulesEveryModeRuleAndGrant(t *testing.T) {
	table := []struct {
		name  string
		facts facts
		want  verdict
	}{
		{"an invalid call", facts{invalid: "no such tool", hasThreat: true}, denied("", "")},
		{"a hidden path", facts{barred: "a key", readOnly: true, planFailed: true}, denied("why.barred", "")},
		{"a change while planning", facts{planning: true, hasThreat: true}, denied("why.planning", "")},
		{"a failed plan while planning", facts{planning: true, planFailed: true}, denied("why.planning", "")},
		{"a blind overwrite", facts{blindOverwrite: "it has changed", hasThreat: true}, denied("", "")},
		{"a failed plan", facts{planFailed: true, approval: tool.ApprovalAlways}, allowed("why.harmless")},
		{"a failed plan in a new folder", facts{planFailed: true, newFolder: true}, asked(askNewFolder)},
		{"unreadable settings", facts{settingsUnreadable: true, readOnly: true}, asked(askSettingsUnreadable)},
		{"a tool that always asks", facts{approval: tool.ApprovalAlways, readOnly: true}, asked(askAlways)},
		{"reading a new folder", facts{newFolder: true, readOnly: true}, asked(askNewFolder)},
		{"a new destination", facts{newDestination: true, readOnly: true}, asked(askNewDestination)},
		{"leaving the sandbox", facts{unconfined: true}, asked(askUnconfined)},
	}
	for _, row := range table {
		t.Run(row.name, func(t *testing.T) {
			f := row.facts
			for _, f.mode = range []chat.Mode{chat.ModeApprove, chat.ModeSmart, chat.ModeAuto} {
				for _, f.rule = range []settings.Rule{settings.RuleByMode, settings.RuleAlways} {
					for _, f.grant = range []grantScope{noGrant, chatGrant, permanentGrant} {
						expect(t, f, row.want)
					}
				}
			}
		})
	}
}

func TestWhatEachModeMakesOfACall(t *testing.T) {
	const paths, sandbox = tool.ReachPaths, tool.ReachSandbox
	const talks, lowRisk = tool.ApprovalNotNeeded, tool.ApprovalLowRisk
	var (
		harmless = allowed("why.harmless")
		reads    = allowed("why.reads")
		few      = allowed("why.few")
		auto     = allowed("why.auto")
		byRule   = allowed("why.rule")
		modeAsks = asked(askMode)
		changed  = asked(askToolChanged)
		bulk     = asked(askBulk)
		noUndo   = asked(askNotUndoable)
	)
	table := []struct {
		name                 string
		facts                facts
		approve, smart, auto verdict
	}{
		{"reading", facts{readOnly: true}, modeAsks, reads, auto},
		{"reading while planning", facts{readOnly: true, planning: true}, modeAsks, reads, auto},
		{"judged to read", facts{readOnly: true, unhinted: true}, modeAsks, allowed("why.judged"), auto},
		{"not judged to read", facts{reach: tool.ReachComputer, unhinted: true}, modeAsks, noUndo, auto},
		{"a service's change", facts{reach: tool.ReachService}, modeAsks, noUndo, auto},

		{"a question", facts{approval: talks}, harmless, harmless, harmless},
		{"a question while planning", facts{approval: talks, planning: true}, harmless, harmless, harmless},
		{"opening a link", facts{approval: talks, needsApproval: true}, modeAsks, asked(askPlan), auto},
		{"a low risk", facts{approval: lowRisk}, modeAsks, harmless, auto},
		{"a low risk in a tainted chat", facts{approval: lowRisk, tainted: true}, modeAsks, noUndo, auto},

		{"ten files", facts{reach: paths, files: 10, filesInReply: 10}, modeAsks, few, auto},
		{"no file", facts{reach: paths}, modeAsks, few, auto},
		{"eleven files", facts{reach: paths, files: 11}, modeAsks, bulk, auto},
		{"eleven files in the reply", facts{reach: paths, files: 1, filesInReply: 11}, modeAsks, bulk, auto},
		{"an unknown number", facts{reach: paths, files: -1}, modeAsks, bulk, auto},
		{"deleting", facts{reach: paths, files: 1, deletes: true}, modeAsks, bulk, auto},
		{"replacing a file", facts{reach: paths, needsApproval: true}, modeAsks, asked(askPlan), auto},
		{"replacing by rule", facts{needsApproval: true, rule: settings.RuleAlways}, byRule, byRule, byRule},

		// Only the first of these makes the gate survey the folders.
		{"a command", facts{reach: sandbox, confined: true}, modeAsks, asked(askNotSurveyed), auto},
		{"a covered command", facts{reach: sandbox, confined: true, coverage: fullyCovered}, modeAsks, few, auto},
		{
			"a partly covered one",
			facts{reach: sandbox, confined: true, coverage: partlyCovered},
			modeAsks,
			noUndo,
			auto,
		},
		{"a command that reads", facts{reach: sandbox, confined: true, readOnly: true}, modeAsks, reads, auto},
		{"a command that deletes", facts{reach: sandbox, confined: true, deletes: true}, modeAsks, bulk, auto},
		{"no sandbox", facts{reach: sandbox}, modeAsks, noUndo, auto},
		{"no sandbox, though covered", facts{reach: sandbox, coverage: fullyCovered}, modeAsks, noUndo, auto},

		{
			"a changed tool with a grant",
			facts{grant: permanentGrant, definition: definitionChanged, readOnly: true},
			changed, changed, auto,
		},
		{
			"a changed tool with a rule",
			facts{rule: settings.RuleAlways, definition: definitionChanged, approval: talks},
			changed, changed, harmless,
		},
		{
			"a tool that could not be pinned",
			facts{rule: settings.RuleAlways, definition: definitionUnsaved, readOnly: true},
			modeAsks, reads, auto,
		},
	}
	for _, row := range table {
		t.Run(row.name, func(t *testing.T) {
			byMode := map[chat.Mode]verdict{
				chat.ModeApprove: row.approve,
				chat.ModeSmart:   row.smart,
				chat.ModeAuto:    row.auto,
				chat.ModeChat:    denied("why.chatOnly", ""),
			}
			for mode, want := range byMode {
				f := row.facts
				f.mode = mode
				expect(t, f, want)
			}
		})
	}
}

func TestAnUnknownModeAsks(t *testing.T) {
	expect(t, facts{mode: "new", readOnly: true}, asked(askMode))
}
