package gate

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
	"gander/backend/testkit"
)

func (p *testGate) plans(plan func() tool.Plan) {
	p.Tools.Lookup("tool").Plan = func(*fence.Fence, json.RawMessage) tool.Plan { return plan() }
}

func TestAToolWhosePlanFailedIsNeverCalled(t *testing.T) {
	p := newTestGate(t, "", answering(tool.Output{}))
	p.mode = chat.ModeApprove
	p.plans(func() tool.Plan { return tool.Plan{Err: errors.New("no plan for a-long-secret")} })
	result := p.results(t)[0]
	testkit.Equal(t, result.Outcome, chat.OutcomeFailed)
	testkit.Equal(t, result.Text, "Error: no plan for [hidden]")
	testkit.Equal(t, []int{p.asked, p.calls}, []int{0, 0})
}

type panickingHooks struct{}

func (panickingHooks) Before(context.Context, PlannedCall) string { panic("a bug") }
func (panickingHooks) After(context.Context, PlannedCall, bool)   {}

func TestAPanicOnTheWayToAToolFailsItsCallsAndRunsNone(t *testing.T) {
	for name, spoil := range map[string]func(*testGate){
		"plan": func(p *testGate) { p.plans(func() tool.Plan { panic("a bug") }) },
		"forecast": func(p *testGate) {
			p.plans(func() tool.Plan { return tool.Plan{Simulate: func(*forecast.Disk) { panic("a bug") }} })
		},
		"hook": func(p *testGate) { p.Hooks = panickingHooks{} },
		"dialog": func(p *testGate) {
			p.mode = chat.ModeApprove
			p.Ask = func(context.Context, chat.Request) (chat.Answer, error) { panic("a bug") }
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newTestGate(t, "", answering(tool.Output{}))
			spoil(p)
			results := p.results(t)
			testkit.Equal(t, []int{len(results), p.calls}, []int{2, 0})
			for _, result := range results {
				testkit.Equal(t, result.Outcome, chat.OutcomeFailed)
				testkit.Contains(t, result.Text, "a bug")
			}
		})
	}
}

func TestAPresenterThatPanicsLeavesTheToolsName(t *testing.T) {
	p := newTestGate(t, "", answering(tool.Output{}))
	p.Tools.Lookup("tool").Describe = func(string, json.RawMessage) chat.Action { panic("a bug") }
	testkit.Equal(t, p.Describe(twoCalls[0]), chat.Action{Verb: chat.VerbUse, Object: "tool"})
}

func TestACallThatIsOnRecordAsWaitingDoesNotRunIfThatCannotBeChanged(t *testing.T) {
	p := newTestGate(t, "", answering(tool.Output{}))
	p.mode = chat.ModeApprove
	p.Ask = func(context.Context, chat.Request) (chat.Answer, error) {
		p.recordErr = errors.New("the disk is full")
		return chat.Answer{Choice: chat.ChoiceYes}, nil
	}
	testkit.Contains(t, p.results(t)[0].Text, "Not run", "the disk is full")
	testkit.Equal(t, p.calls, 0)
}
