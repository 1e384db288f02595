package tool

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/fstest"

	"gander/backend/chat"
	"gander/backend/platform/invisible"
	"gander/backend/safety/fence"
	"gander/backend/testkit"
)

// echoInput answers with its arguments. Its plan fails for the text "fail".
type echoInput struct {
	Text  string `json:"text"`
	Count int    `json:"count,omitempty"`

	decoding Decoding
}

func (in echoInput) Spec() Spec {
	return Spec{Name: "echo", Decoding: in.decoding, Variables: map[string]string{"what": "it"}}
}

func (in echoInput) Action(string) chat.Action { return TextAction(chat.VerbUse, in.Text) }

func (in echoInput) Plan(*fence.Fence) Plan {
	if in.Text == "fail" {
		return Plan{Err: errors.New("it cannot work")}
	}
	return TextPlan(in.Text)
}

func (in echoInput) Run(context.Context, Invocation) (Output, error) {
	return Output{Text: fmt.Sprintf("%s/%d", in.Text, in.Count)}, nil
}

func newEcho(decoding Decoding) Tool {
	files := fstest.MapFS{"descriptions/echo.md": {Data: []byte("Say {{what}} again.\n")}}
	return New(files, echoInput{decoding: decoding})
}

const refused = "refused"

// answerOf makes a call whatever its plan says, as a careless caller would.
func answerOf(t *testing.T, echo Tool, arguments []byte) string {
	output, err := echo.Call(t.Context(), Invocation{Arguments: arguments, Plan: echo.Plan(nil, arguments)})
	if err != nil {
		return refused
	}
	return output.Text
}

func TestEachDecodingRefusesWhatItSays(t *testing.T) {
	tools := []Tool{newEcho(DecodeStrict), newEcho(DecodeTyped), newEcho(DecodeLenient)}
	const hidden = "a\u202Eb"
	marked := invisible.Reveal(hidden)
	for _, test := range []struct {
		arguments string
		want      []string
	}{
		{`{"text":"a","count":2}`, []string{"a/2", "a/2", "a/2"}},
		{`{"text":"b"}`, []string{"b/0", "b/0", "b/0"}},
		{`{}`, []string{refused, "/0", "/0"}},
		{`{"text":"a","extra":1}`, []string{refused, "a/0", "a/0"}},
		{`{"count":"many","text":"a"}`, []string{refused, refused, "a/0"}},
		{`{"text":"fail"}`, []string{refused, refused, refused}},
		{`{"text":"` + marked + `"}`, []string{hidden + "/0", marked + "/0", marked + "/0"}},
	} {
		var got []string
		for _, echo := range tools {
			got = append(got, answerOf(t, echo, []byte(test.arguments)))
		}
		testkit.Equal(t, got, test.want)
	}
}

func TestARefusedCallStillHasARow(t *testing.T) {
	action := newEcho(DecodeTyped).Describe("", []byte(`{"count":"many","text":"a"}`))
	testkit.Equal(t, action, chat.Action{Verb: chat.VerbUse, Object: "a"})
}

func TestOnlyAStrictSchemaForbidsUnknownArguments(t *testing.T) {
	testkit.Contains(t, string(newEcho(DecodeStrict).Schema), `"additionalProperties":false`)
	testkit.Lacks(t, string(newEcho(DecodeTyped).Schema), "additionalProperties")
}

func TestADescriptionIsFilledIn(t *testing.T) {
	testkit.Equal(t, newEcho(DecodeStrict).Description, "Say it again.")
}

func TestAMissingDescriptionIsNamed(t *testing.T) {
	defer func() { testkit.Contains(t, fmt.Sprint(recover()), "add descriptions/echo.md") }()
	New(fstest.MapFS{}, echoInput{})
}
