package contract

import (
	"errors"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"gander/backend/model/provider"
	"gander/backend/model/provider/ollama"
)

var ollamaChat = dialect{
	name: "ollama", model: "qwen3:8b", base: "/v1", unsigned: true,
	connect: func(e provider.Endpoint, c *http.Client) provider.Client { return ollama.New(e, c) },
	read: func(r *http.Request, body gjson.Result) (received, error) {
		h := received{key: bearer(r), tools: stringsOf(body.Get("tools.#.function.name"))}
		for _, m := range body.Get("messages").Array() {
			role := m.Get("role").Str
			content := m.Get("content").Str
			if role == "system" {
				h.system = content
				continue
			}
			t := h.in(strings.Replace(role, "tool", "user", 1))
			if role == "tool" {
				t.answers = append(t.answers, m.Get("tool_name").Str)
			}
			if content != "" {
				t.texts = append(t.texts, content)
			}
			t.images += len(m.Get("images").Array())
			for _, call := range m.Get("tool_calls.#.function").Array() {
				t.calls = append(t.calls, call.Get("name").Str)
				t.arguments = append(t.arguments, call.Get("arguments").Raw)
			}
		}
		return h, errors.Join(
			rule(r.URL.Path == "/api/chat", "no such path"),
			only(body, "model! messages! options! truncate! shift! tools format think"),
			rule(
				body.Get("options.num_ctx").Int() > 0 && !body.Get("truncate").Bool() && !body.Get("shift").Bool(),
				"a long request would be cut",
			),
		)
	},
	write: func(s stream, reply script) {
		message := func(format string, values ...any) {
			s.send(`{"message":{"role":"assistant",`+format+`},"done":false}`+"\n", values...)
		}
		message(`"thinking":%q`, reply.thinking)
		for _, piece := range halves(reply.text) {
			message(`"content":%q`, piece)
		}
		for _, call := range reply.calls {
			if gjson.Valid(call.Arguments) {
				message(`"tool_calls":[{"function":{"name":%q,"arguments":%s}}]`, call.Name, call.Arguments)
			}
		}
		if s.pause(reply) {
			return
		} else if reply.end == "error" {
			s.send(`{"error":"the runner has stopped"}` + "\n")
			return
		}
		s.send(
			`{"done":true,"done_reason":%q,"prompt_eval_count":100,"prompt_eval_cached_count":60,"eval_count":7}`+"\n",
			reply.end,
		)
	},
}
