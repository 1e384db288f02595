package contract

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

// A thinkingModel is a real model's answer to each way of limiting its thinking.
type thinkingModel struct {
	name string
	// refusals holds the model's words for each setting that it does not take.
	refusals map[string]string
	// least is the setting with which a side request should succeed, after so many requests.
	least    string
	requests int
}

// checkLeastThinking asks a model for a title, and then for a reply. field is where a request holds the setting.
func checkLeastThinking(t *testing.T, d dialect, field string, model thinkingModel) {
	t.Run(d.name+"/"+model.name, func(t *testing.T) {
		s := d.serve(t, func(h received) script {
			if refusal, refuses := model.refusals[gjson.Get(h.raw, field).String()]; refuses {
				return script{status: 400, text: refusal}
			}
			return hello
		})
		title := provider.Question(chat.PurposeTitle, "rules", "text")
		title.Model = d.id()
		s.ask(t, title)
		testkit.Equal(t, gjson.Get(s.last().raw, field).String(), model.least)
		testkit.Equal(t, len(s.requests()), model.requests)

		s.ask(t, title)
		testkit.Equal(t, len(s.requests()), model.requests+1)

		// The reply that the user reads still thinks as much as the model sees fit.
		s.ask(t, d.request())
		testkit.Equal(t, s.last().thinks, true)
		for _, setting := range []string{"effort", "thinkingLevel", "thinkingBudget"} {
			testkit.Lacks(t, s.last().raw, setting)
		}
	})
}

func TestASideRequestAsksOpenAIForTheLeastEffortThatTheModelTakes(t *testing.T) {
	refuses := func(efforts ...string) map[string]string {
		refusals := map[string]string{}
		for _, effort := range efforts {
			refusals[effort] = fmt.Sprintf("Unsupported value: '%s' is not supported with the 'gpt' model.", effort)
		}
		return refusals
	}
	const noReasoning = "Unsupported parameter: 'reasoning.effort' is not supported with this model."
	for _, model := range []thinkingModel{
		{name: "gpt-5.5", least: "none", requests: 1},
		{name: "gpt-5-mini", refusals: refuses("none"), least: "minimal", requests: 2},
		{name: "gpt-6.1-sol", refusals: refuses("none", "minimal"), least: "low", requests: 3},
		{name: "gpt-5-pro", refusals: refuses("none", "minimal", "low"), requests: 4},
		{name: "gpt-4.1", refusals: map[string]string{"none": noReasoning}, requests: 2},
	} {
		checkLeastThinking(t, openAIResponses, "reasoning.effort", model)
	}
}

func TestASideRequestAsksGeminiForTheLeastThinkingThatTheModelTakes(t *testing.T) {
	const (
		minimal     = `{"thinkingLevel":"MINIMAL"}`
		low         = `{"thinkingLevel":"LOW"}`
		noBudget    = `{"thinkingBudget":0}`
		smallBudget = `{"thinkingBudget":128}`

		notMinimal = "Thinking level is unsupported: THINKING_LEVEL_MINIMAL"
		noLevels   = "Thinking level is not supported for this model."
		noBudgets  = "Thinking budget is not supported for this model."
		alwaysOn   = "Budget 0 is invalid. This model only works in thinking mode."
	)
	for _, model := range []thinkingModel{
		{name: "3.1-flash-lite", least: minimal, requests: 1},
		{name: "3.7-flash", refusals: map[string]string{minimal: notMinimal}, least: low, requests: 2},
		{name: "2.5-flash", refusals: map[string]string{minimal: noLevels}, least: noBudget, requests: 2},
		{
			name:     "2.5-pro",
			refusals: map[string]string{minimal: noLevels, noBudget: alwaysOn},
			least:    smallBudget,
			requests: 3,
		},
		{
			name:     "one that takes neither",
			refusals: map[string]string{minimal: noLevels, noBudget: noBudgets, smallBudget: noBudgets},
			requests: 4,
		},
	} {
		for _, d := range []dialect{googleGemini, geminiOnVertex} {
			checkLeastThinking(t, d, "generationConfig.thinkingConfig", model)
		}
	}
}
