package contract

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

func TestAReplyThatAFilterCutsShortIsSaidToBe(t *testing.T) {
	why := map[string]string{
		anthropicMessages.name: explanation, claudeOnVertex.name: explanation,
		googleGemini.name: "RECITATION", geminiOnVertex.name: "RECITATION",
	}
	each(t, func(t *testing.T, d dialect) {
		if d.name == ollamaChat.name {
			return // It has no filter.
		}
		s := d.serve(t, always(script{text: "Half", end: "filter"}))
		var told chat.Problem
		request := d.request()
		request.Warn = func(problem *chat.Problem) { told = *problem }
		testkit.Equal(t, s.ask(t, request).Text, "Half")
		testkit.Equal(t, []string{told.Phrase.Key, told.Detail}, []string{"problem.replyFiltered", why[d.name]})

		request.Purpose = chat.PurposeSummary
		_, err := s.Reply(t.Context(), request, provider.DiscardDeltas)
		testkit.Problem(t, err, "problem.filtered")
		testkit.Equal(t, chat.AsProblem(err).Detail, why[d.name])
	})
}

func TestGeminisOtherRefusalsAreNotTakenForAFaultOfTheServer(t *testing.T) {
	d := googleGemini
	for reason, problem := range map[string]string{
		"SAFETY": "filtered", "IMAGE_SAFETY": "filtered", "ESCALATION": "filtered", "MODEL_ARMOR": "filtered",
		"PUP_LIMITED_DISABLED": "forbidden", "MALFORMED_FUNCTION_CALL": "server",
	} {
		_, err := d.serve(t, always(script{end: reason})).Reply(t.Context(), d.request(), provider.DiscardDeltas)
		testkit.Problem(t, err, "problem."+problem)
		testkit.Equal(t, chat.AsProblem(err).Detail, reason)
	}
}
