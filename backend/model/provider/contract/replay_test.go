package contract

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/wire"
	"gander/backend/testkit"
)

// refusing answers with a refusal while a request is one that it objects to, and else with two calls.
func refusing(refusal string, objects func(received) bool) func(received) script {
	return func(h received) script {
		if objects(h) {
			return script{status: 400, text: refusal}
		}
		return twoCalls
	}
}

func TestGeminiGetsAPictureInsideItsResponseUnlessItIsTooOldForThat(t *testing.T) {
	const nested = "contents.2.parts.0.functionResponse.parts.0.inlineData"
	for _, d := range []dialect{googleGemini, geminiOnVertex} {
		s := d.serve(t, always(twoCalls))
		request := d.request(answered(s.ask(t, d.request()))...)
		s.ask(t, request)
		testkit.Equal(t, gjson.Get(s.last().raw, nested+".mimeType").Str, "image/png")
		testkit.Equal(t, gjson.Get(s.last().raw, "contents.#").Int(), 3)

		request.Warn = func(problem *chat.Problem) { t.Errorf("the user is told %v", problem) }
		for _, refusal := range []string{
			"Multimodal function responses are not supported for this model.",
			"Unable to submit request because `function_response.parts` is not supported for this model.",
		} {
			old := d.serve(t, refusing(refusal, func(h received) bool { return gjson.Get(h.raw, nested).Exists() }))
			old.ask(t, request)
			testkit.Equal(t, old.last().turns[2].images, 1)
		}
	}
}

func TestAServerThatRefusesTheIDsItGaveKeepsItsSignatures(t *testing.T) {
	for refusal, d := range map[string]dialect{
		`Invalid JSON payload received. Unknown name "id" at 'contents[1].parts[1].function_call': Cannot find field.`: googleGemini,
		"Tool call id was call_0 but must be a-z, A-Z, 0-9, with a length of 9.":                                       geminiOnOpenRouter,
	} {
		s := d.serve(t, refusing(refusal, func(h received) bool { return strings.Contains(h.raw, callID(0)) }))
		s.ask(t, d.request(answered(s.ask(t, d.request()))...))
		testkit.Equal(t, s.last().turns[1].signatures, []string{d.signature()})
	}
}

func TestGeminiKeepsItsIDsWhenItsSignaturesAreRefused(t *testing.T) {
	d := googleGemini
	s := d.serve(
		t,
		refusing(
			"Corrupted thought signature.",
			func(h received) bool { return strings.Contains(h.raw, d.signature()) },
		),
	)
	s.ask(t, d.request(answered(s.ask(t, d.request()))...))
	testkit.Equal(t, s.last().turns[2].answers, []string{"read" + callID(0), "list" + callID(1)})
}

func TestASignatureFollowsACallWhoseIDWasUsedBefore(t *testing.T) {
	d := geminiOnOpenRouter
	s := d.serve(t, always(twoCalls))
	first := answered(s.ask(t, d.request()))
	second := answered(s.ask(t, d.request(first...)))
	s.ask(t, d.request(slices.Concat(first, second)...))
	testkit.Equal(t, s.last().turns[1].calls[0], callID(0))
	testkit.Equal(t, s.last().turns[3].signatures, []string{d.signature()})
}

func TestAnotherModelsCallGetsAStandInWhereReasoningIsDemanded(t *testing.T) {
	const unsigned = "Function call is missing a thought_signature in functionCall parts."
	foreign := answered(anthropicMessages.serve(t, always(twoCalls)).ask(t, anthropicMessages.request()))
	for _, c := range []struct{ model, refusal, field, standIn string }{
		{"google/gemini-3", unsigned, "reasoning_details.0.data", wire.PlaceholderSignature},
		{"gemini-3", unsigned, "tool_calls.0.extra_content.google.thought_signature", wire.PlaceholderSignature},
		{"deepseek-v4", "The `reasoning_content` in the thinking mode must be passed back to the API.", "reasoning_content", " "},
		{"kimi-k2.5", "thinking is enabled but reasoning_content is missing in assistant tool call message at index 2", "reasoning_content", " "},
	} {
		d := geminiOnOpenRouter
		d.model = c.model
		s := d.serve(
			t,
			refusing(
				c.refusal,
				func(h received) bool { return gjson.Get(h.raw, "messages.2."+c.field).Str != c.standIn },
			),
		)
		own := answered(s.ask(t, d.request(foreign...)))
		s.ask(t, d.request(slices.Concat(foreign, own)...))
		testkit.Equal(t, len(s.requests()), 3)
		testkit.Equal(t, s.last().turns[3].signatures, []string{d.signature()})
	}
}

func TestASideRequestTellsClaudeNotToThinkInTheWordsThatItTakes(t *testing.T) {
	const (
		useOther = `To turn thinking off on this model, send "thinking": {"type": "between_tools"} instead of {"type": "disabled"}.`
		alwaysOn = `"thinking.type.disabled" is not supported for this model. Use "thinking.type.adaptive" to control thinking behavior.`
	)
	type model struct {
		// takes is the only type of thinking that the model does not refuse.
		takes, refusal string
		requests       int
	}
	claudes := []model{{"disabled", "no", 1}, {"between_tools", useOther, 2}, {"", alwaysOn, 2}}
	for _, c := range []struct {
		dialect dialect
		field   string
		models  []model
	}{
		{anthropicMessages, "thinking.type", claudes},
		{claudeOnVertex, "thinking.type", claudes},
		{bedrockConverse, "additionalModelRequestFields.thinking.type", claudes},
		{claudeOnOpenRouter, "reasoning.enabled", []model{{"false", "no", 1}, {"", "Reasoning is mandatory for this endpoint and cannot be disabled.", 2}}},
	} {
		for _, m := range c.models {
			s := c.dialect.serve(
				t,
				refusing(m.refusal, func(h received) bool { return gjson.Get(h.raw, c.field).String() != m.takes }),
			)
			request := provider.Question(chat.PurposeTitle, "rules", "text")
			request.Model = c.dialect.id()
			s.ask(t, request)
			testkit.Equal(t, len(s.requests()), m.requests)
		}
	}
}
