package tool_test

import (
	"context"
	"fmt"
	"strings"
	"testing/fstest"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
)

// countInput defines a tool that counts the words of a text.
type countInput struct {
	Text string `json:"text" jsonschema:"in any language"`
}

func (countInput) Spec() tool.Spec {
	return tool.Spec{Name: "count_words", Reach: tool.ReachWindow, ReadOnly: true}
}

func (in countInput) Action(string) chat.Action { return tool.TextAction(chat.VerbRead, in.Text) }

func (in countInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Text) }

func (in countInput) Run(context.Context, tool.Invocation) (tool.Output, error) {
	return tool.Output{Text: fmt.Sprintf("%d words", len(strings.Fields(in.Text)))}, nil
}

func ExampleNew() {
	// A real package embeds its folder "descriptions".
	descriptions := fstest.MapFS{"descriptions/count_words.md": {Data: []byte("Count the words of a text.")}}
	count := tool.New(descriptions, countInput{})
	fmt.Println(count.Description)
	fmt.Println(string(count.Schema))

	// The gate plans each call, decides whether it may run, and then makes it.
	call := tool.Invocation{Arguments: []byte(`{"text": "one two three"}`), Fence: &fence.Fence{}}
	call.Plan = count.Plan(call.Fence, call.Arguments)
	output, err := count.Call(context.Background(), call)
	fmt.Println(output.Text, err)

	// Output:
	// Count the words of a text.
	// {"type":"object","properties":{"text":{"type":"string","description":"in any language"}},"required":["text"],"additionalProperties":false}
	// 3 words <nil>
}
