package extension

import (
	"context"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/testkit"
)

const declared = `extensions:
  desk:
    type: frontend
    instructions: Ask at the desk.
    available_tools: [pick_seat, free]
    tools:
      - name: pick_seat
        inputSchema: {type: object, properties: {film: {type: string}}}
        outputSchema: {type: object, required: [row], properties: {row: {type: integer}}}
      - {name: free}
      - {name: hidden}
`

func TestAFrontendToolIsAnsweredThroughTheRouterAndOnlyWithAWindow(t *testing.T) {
	b := newFixture(t)
	testkit.Write(t, b.profile, "settings.yaml", declared)
	testkit.Equal(t, b.tools(), tool.NewSet(nil))

	b.Window = true
	set := b.tools()
	testkit.Equal(t, names(set), []string{"desk__free", "desk__pick_seat"})
	testkit.Equal(t, set.Guides, []tool.Guide{{Name: "desk", Instructions: "Ask at the desk."}})
	output, err := set.Lookup("desk__pick_seat").Call(t.Context(), tool.Invocation{
		Arguments: testkit.Arguments("film", "Geese"),
		Ask: func(_ context.Context, request chat.Request) (chat.Answer, error) {
			testkit.Equal(t, request.Elicitation.Message, "Pick seat\nFilm: Geese")
			return chat.Answer{
				Choice: chat.ChoiceYes,
				Values: map[string][]string{request.Elicitation.Inputs[0].Name: {"7"}},
			}, nil
		},
	})
	testkit.OK(t, err)
	testkit.Equal(t, output.Text, `{"row":7}`)
	testkit.Equal(t, b.allServers()[0].run, nil)
}

func TestBuiltInAndPlatformEntriesAreFoundByName(t *testing.T) {
	b := newFixture(t, builtin("here"))
	b.Absent = []string{"window"}
	testkit.Write(t, b.profile, "settings.yaml", `extensions:
  mine: {type: Platform, name: Own, enabled: false}
  window: {enabled: false}
  other: {type: builtin, name: tutorial}
  odd: {type: inline_python}
`)
	testkit.Equal(t, names(b.tools()), nil)
	cards, err := b.All()
	testkit.OK(t, err)
	testkit.Equal(t, len(cards), 3)
	testkit.Problem(t, b.card("other").Problem, "problem.extensionNotBuiltIn")
	testkit.Equal(t, b.card("odd").Problem.Phrase.Values["field"], "code")
	testkit.OK(t, b.SetEnabled("mine", true))
	testkit.Equal(t, use(t, b.tools(), "where"), "here")
}

func TestASecretThatAnotherProcessChangesStartsTheExtensionAfresh(t *testing.T) {
	b := newFixture(t)
	b.add("Kit", "TOKEN=the-first-token "+testkit.ServerCommand())
	pid := pidOf(t, b.tools())
	testkit.OK(t, b.Secrets.Set(t.Context(), "extension/settings/kit/TOKEN", "the-second-token"))
	testkit.Equal(t, use(t, b.tools(), "kit__env", "text", "TOKEN"), "the-second-token")
	testkit.Gone(t, pid)
}
