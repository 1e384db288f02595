package completions

import (
	"net/http"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

func TestUsageIsFoundWhereverAServerPutsIt(t *testing.T) {
	const counts = `"usage":{"prompt_tokens":9,"completion_tokens":2}`
	for _, chunk := range []string{`{` + counts + `}`, `{"x_groq":{` + counts + `}}`, `{"choices":[{` + counts + `}]}`} {
		body := words("hi") + event(chunk) + event(`{"usage":{"cost":0.5}}`) + event(`{"usage":null}`) + stop
		reply := mustReply(t, serve(t, always(http.StatusOK, body)), provider.Request{})
		testkit.Equal(t, reply.Usage, chat.Usage{Input: 9, Output: 2, Billed: 0.5})
	}
}

func TestAnErrorInsideAStreamIsNoSuccessInAnyForm(t *testing.T) {
	for failure, problem := range map[string]string{
		"event: error\n" + event(`{"message":"died"}`):                          "problem.server",
		"event: error\n" + event(`upstream died`):                               "problem.server",
		event(`{"object":"error","message":"no","code":400}`):                   "problem.refused",
		event(`{"error":{"code":"429"}}`):                                       "problem.busy",
		event(`{"choices":[{"error":{"code":"content_filter"}}]}`):              "problem.filtered",
		event(`{"choices":[{"finish_reason":"insufficient_system_resource"}]}`): "problem.server",
	} {
		_, err := serve(
			t,
			always(http.StatusOK, words("Half a")+failure+event("[DONE]")),
		).Reply(t.Context(), provider.Request{}, discard)
		testkit.Problem(t, err, problem)
	}
}
