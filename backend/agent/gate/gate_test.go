package gate

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/safety/fence"
	"gander/backend/safety/grant"
	"gander/backend/safety/undo"
	"gander/backend/testkit"
)

// The host's tests cover the gate with real tools. These cover what real tools and disks seldom do.

// A testGate is a gate with one tool, in a chat that does not ask. Its user always declines.
type testGate struct {
	Gate
	mode         chat.Mode
	attachErr    error
	recordErr    error
	progress     []string
	asked, calls int
}

func (p *testGate) Summary() chat.Summary { return chat.Summary{Mode: p.mode} }

func (p *testGate) Progress(progress chat.Progress) { p.progress = append(p.progress, progress.Output) }

func (p *testGate) Attach(name string, _ []byte) (string, error) { return name, p.attachErr }

func (*testGate) Attachments() string { return "" }

func (*testGate) Entries() []chat.Entry { return nil }

func (*testGate) FilesSeen() chat.SeenFiles { return chat.SeenFiles{} }

func (*testGate) MadeEarlier(string) bool { return false }

func (p *testGate) Record(...chat.Entry) error { return p.recordErr }

func (*testGate) Notice(*chat.Problem) error { return nil }

func newTestGate(t *testing.T, settingsText string, run func(*testGate, tool.Invocation) tool.Output) *testGate {
	p := &testGate{mode: chat.ModeAuto}
	where := profile.Under(t.TempDir())
	secrets := secret.NewStore(where.SecretsFile(), &testkit.Keychain{})
	testkit.OK(t, secrets.Set(t.Context(), "KEY", "a-long-secret"))
	hidden := NewHiddenPaths(where)
	p.Gate = Gate{
		Shared: NewShared(Deps{
			Profile:  where,
			Secrets:  secrets,
			Hidden:   hidden,
			Grants:   grant.NewStore(where.GrantsFile(), func() {}),
			Undo:     undo.New(where.Undo, hidden.Has),
			Settings: settings.NewFile(testkit.Write(t, t.TempDir(), "settings.yaml", settingsText), func() {}),
		}),
		Chat:   p,
		Folder: t.TempDir(),
		Ask: func(context.Context, chat.Request) (chat.Answer, error) {
			p.asked++
			return chat.Answer{Choice: chat.ChoiceNo}, nil
		},
		Tools: tool.NewSet([]tool.Tool{{
			Tool: provider.Tool{Name: "tool"},
			Presenter: tool.Presenter{
				Describe: func(string, json.RawMessage) chat.Action { return chat.Action{} },
				Plan:     func(*fence.Fence, json.RawMessage) tool.Plan { return tool.Plan{} },
			},
			Call: func(_ context.Context, invocation tool.Invocation) (tool.Output, error) {
				p.calls++
				return run(p, invocation), nil
			},
		}}),
	}
	return p
}

func answering(output tool.Output) func(*testGate, tool.Invocation) tool.Output {
	return func(*testGate, tool.Invocation) tool.Output { return output }
}

var twoCalls = []chat.Call{{ID: "a", Tool: "tool"}, {ID: "b", Tool: "tool"}}

func (p *testGate) results(t *testing.T) (results []chat.Result) {
	testkit.OK(t, p.Run(t.Context(), twoCalls, func(result chat.Result) error {
		results = append(results, result)
		return nil
	}))
	return results
}

func TestUnreadableSettingsAskAndNeverAllow(t *testing.T) {
	p := newTestGate(t, "permissions: [", answering(tool.Output{}))
	testkit.Equal(t, p.results(t)[0].Outcome, chat.OutcomeDeclined)
	testkit.Equal(t, []int{p.asked, p.calls}, []int{1, 0})
}

func TestAModeThatTightensBetweenLikeCallsIsHeeded(t *testing.T) {
	p := newTestGate(t, "", func(p *testGate, _ tool.Invocation) tool.Output {
		p.mode = chat.ModeApprove
		return tool.Output{}
	})
	testkit.Equal(t, p.results(t)[1].Outcome, chat.OutcomeDeclined)
	testkit.Equal(t, []int{p.asked, p.calls}, []int{1, 1})
}

func TestNothingRunsAfterAResultCouldNotBeStored(t *testing.T) {
	p := newTestGate(t, "", answering(tool.Output{}))
	full := errors.New("the disk is full")
	testkit.Equal(t, p.Run(t.Context(), twoCalls, func(chat.Result) error { return full }), full)
	testkit.Equal(t, p.calls, 1)
}

func TestProgressIsRedactedAndShort(t *testing.T) {
	p := newTestGate(t, "", func(_ *testGate, invocation tool.Invocation) tool.Output {
		invocation.Progress(strings.Repeat("-", maxProgressBytes) + "a-long-secret")
		return tool.Output{}
	})
	p.results(t)
	testkit.Lacks(t, p.progress[1], "secret")
	testkit.Equal(t, len(p.progress[1]), maxProgressBytes)
}

func TestAPanicInAToolFailsOnlyItsCall(t *testing.T) {
	results := newTestGate(t, "", func(*testGate, tool.Invocation) tool.Output { panic("a bug") }).results(t)
	testkit.Contains(t, results[1].Text, "a bug")
}

func TestImagesAreKnownByTheirBytes(t *testing.T) {
	result := newTestGate(t, "", answering(tool.Output{Text: "broken \xff", Pictures: []tool.Picture{
		{MediaType: "image/jpeg", Data: []byte(testkit.PNG)},
		{MediaType: "image/svg+xml", Data: []byte("<svg/>")},
		{MediaType: "image/png", Data: append([]byte(testkit.PNG), make([]byte, maxImageBytes)...)},
	}})).results(t)[0]
	testkit.Equal(t, result.Images, []chat.Image{{File: "a-1.png", MediaType: "image/png", Bytes: len(testkit.PNG)}})
	testkit.Contains(t, result.Text, "broken \uFFFD", "cannot be shown image/svg+xml", "limit of 20 MB")
}

func TestWhatCannotBeAttachedIsSaidToBeLeftOut(t *testing.T) {
	p := newTestGate(t, "", answering(tool.Output{
		Text: strings.Repeat("x", maxResultBytes+1), Pictures: []tool.Picture{{Data: []byte(testkit.PNG)}},
	}))
	p.attachErr = errors.New("the disk is full")
	result := p.results(t)[0]
	testkit.Contains(t, result.Text, "it could not be saved", "An image is left out: the disk is full")
	testkit.Equal(t, result.Images, nil)
}
