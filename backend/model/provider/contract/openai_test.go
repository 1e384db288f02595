package contract

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"gander/backend/model/provider"
	"gander/backend/model/provider/responses"
)

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

var openAIResponses = dialect{
	name: "responses", model: "gpt-5", base: "/v1",
	connect: func(e provider.Endpoint, c *http.Client) provider.Client { return responses.New(e, c) },
	read: func(r *http.Request, body gjson.Result) (received, error) {
		h := received{
			key:    bearer(r),
			system: body.Get("instructions").Str,
			tools:  stringsOf(body.Get("tools.#.name")),
			thinks: body.Get("reasoning.summary").Exists(),
		}
		err := errors.Join(
			rule(r.URL.Path == "/v1/responses", "no such path"),
			rule(body.Get("store").Type == gjson.False, "the chat would be stored"),
			only(body, "model! input! stream! store instructions tools include reasoning text max_output_tokens"),
			only(body.Get("reasoning"), "effort summary"),
		)
		for _, tool := range body.Get("tools").Array() {
			err = errors.Join(err, only(tool, "type! name! parameters! strict! description"))
		}
		items := body.Get("input").Array()
		for i, item := range items {
			switch item.Get("type").Str {
			case "message":
				t := h.in(item.Get("role").Str)
				t.texts = append(t.texts, item.Get("content").Str+item.Get("content.0.text").Str)
				t.images += len(item.Get("content.#.image_url").Array())
			case "reasoning":
				t := h.in("assistant")
				t.signatures = append(t.signatures, item.Get("encrypted_content").Str)
				err = errors.Join(
					err,
					only(item, "type id! summary! encrypted_content!"),
					rule(
						i+1 < len(items) && items[i+1].Get("role").Str != "user",
						"reasoning was provided without its following item",
					),
				)
			case "function_call":
				t := h.in("assistant")
				t.calls = append(t.calls, item.Get("call_id").Str)
				t.arguments = append(t.arguments, item.Get("arguments").Str)
			case "function_call_output":
				t := h.in("user")
				t.answers = append(t.answers, item.Get("call_id").Str)
				t.images += len(item.Get("output.#.image_url").Array())
				t.texts = append(t.texts, item.Get("output").Str+item.Get("output.0.text").Str)
			default:
				err = errors.New("an item has no type")
			}
		}
		return h, err
	},
	write: func(s stream, reply script) {
		event := func(kind, format string, values ...any) {
			s.send("event: "+kind+"\n"+`data: {"type":"`+kind+`",`+format+"}\n\n", values...)
		}
		if reply.thinking != "" {
			event(
				"response.output_item.added",
				`"item":{"type":"reasoning","id":"rs_1","encrypted_content":"incomplete"}`,
			)
			event("response.reasoning_summary_text.delta", `"delta":%q`, reply.thinking)
			event(
				"response.output_item.done",
				`"item":{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":%q}`,
				reply.signature,
			)
		}
		for _, piece := range halves(reply.text) {
			event("response.output_text.delta", `"delta":%q`, piece)
		}
		if reply.text != "" {
			event("response.output_item.done", `"item":{"type":"message","id":"msg_1","phase":"commentary"}`)
		}
		for _, call := range reply.calls {
			event(
				"response.output_item.done",
				`"item":{"type":"function_call","call_id":"call_1","name":%q,"arguments":%q}`,
				call.Name,
				call.Arguments,
			)
		}
		usage := `"usage":{` + cmp.Or(
			reply.usage,
			`"input_tokens":100,"input_tokens_details":{"cached_tokens":60},"output_tokens":7`,
		) + "}"
		switch {
		case s.pause(reply):
		case reply.end == "error":
			event("response.failed", `"response":{"error":{"code":"server_error","message":"overloaded"},%s}`, usage)
		case reply.end == "":
			event("response.completed", `"response":{%s}`, usage)
		default:
			event(
				"response.incomplete",
				`"response":{"incomplete_details":{"reason":%q},`+usage+"}",
				map[string]string{"length": "max_output_tokens", "filter": "content_filter"}[reply.end],
			)
		}
	},
}
