package cli

import (
	"bufio"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestAnExtensionsRequestsAreAnsweredAtThePrompt(t *testing.T) {
	colours := []chat.Field{{Label: "Red", Value: "r"}, {Label: "Blue", Value: "b"}}
	form := &chat.Elicitation{Inputs: []chat.Input{
		{Name: "name", Kind: chat.InputText}, {Name: "age", Kind: chat.InputInteger, Default: []string{"7"}},
		{Name: "agree", Kind: chat.InputSwitch}, {Name: "colours", Kind: chat.InputSeveral, Choices: colours},
	}}
	typing := func(text string, request chat.Request) (given chat.Answer) {
		(&terminal{input: bufio.NewReader(strings.NewReader(text)), answer: func(_ string, answer chat.Answer) bool {
			given = answer
			return true
		}}).ask(request)
		return given
	}

	testkit.Equal(t, typing("y\nSome Name\n\ny\n9\n2, 1\n", chat.Request{Elicitation: form}).Values,
		map[string][]string{"name": {"Some Name"}, "age": {"7"}, "agree": {"true"}, "colours": {"b", "r"}})
	testkit.Equal(t, typing("", chat.Request{Elicitation: form}).Choice, chat.ChoiceNo)
	testkit.Equal(
		t,
		typing("yes\n", chat.Request{Elicitation: &chat.Elicitation{Link: "https://a.test"}}).Choice,
		chat.ChoiceYes,
	)
	testkit.Equal(t, typing("sure\n", chat.Request{Sampling: &chat.Sampling{}}).Choice, chat.ChoiceNo)
}

func TestTheTerminalDeclinesWhatOnlyTheWindowCanShow(t *testing.T) {
	var choices []chat.Choice
	prompter := &terminal{answer: func(_ string, answer chat.Answer) bool {
		choices = append(choices, answer.Choice)
		return true
	}}
	prompter.ask(chat.Request{ClientAction: &chat.ClientAction{Copy: "text"}})
	prompter.ask(chat.Request{Suggestion: &chat.Suggestion{Name: "Calendar"}})
	testkit.Equal(t, choices, []chat.Choice{chat.ChoiceNo, chat.ChoiceNo})
}
