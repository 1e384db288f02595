package window

import (
	"context"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
	"gander/backend/testkit"
)

func TestBadArgumentsNeverReachTheWindow(t *testing.T) {
	tools := tool.NewSet(New(func(_ context.Context, request chat.Request) (chat.Answer, error) {
		t.Errorf("the window was asked: %+v", request)
		return chat.Answer{}, nil
	}).Tools)
	for _, call := range []testkit.Call{
		testkit.Tool("ask_user"),
		testkit.Tool("ask_user", "question", "Which?", "choices", "one"),
		testkit.Tool("ask_user", "question", "Which?", "choices", make([]string, maxChoices+1)),
		testkit.Tool("copy_to_clipboard", "text", 7),
		testkit.Tool("open"),
		testkit.Tool("open", "target", "missing.txt"),
		testkit.Tool("open", "target", "other-app://start"),
	} {
		if _, err := tools.Lookup(call.Name).
			Call(t.Context(), tool.Invocation{Folder: t.TempDir(), Arguments: []byte(call.Arguments)}); err == nil {
			t.Errorf("%v was accepted", call)
		}
	}
}

func TestTheRowIsShortAndTheDialogWhole(t *testing.T) {
	text := strings.Repeat("x", 500)
	copier := tool.New(descriptions, copyInput{})
	arguments := testkit.Arguments("text", text)
	testkit.Equal(t, copier.Describe("", arguments), chat.Action{Verb: chat.VerbCopy, Object: text[:80] + "…"})
	testkit.Equal(t, copier.Plan(&fence.Fence{}, arguments).Fields, []chat.Field{{Value: text}})
}
