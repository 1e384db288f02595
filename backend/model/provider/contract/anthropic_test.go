package contract

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"gander/backend/model/provider"
	"gander/backend/model/provider/anthropic"
	"gander/backend/model/provider/vertex"
)

var anthropicMessages = dialect{
	name: "anthropic", model: "claude-sonnet-5", write: writeMessage,
	connect: func(e provider.Endpoint, c *http.Client) provider.Client { return anthropic.New(e, c) },
	read: func(r *http.Request, body gjson.Result) (received, error) {
		h, err := readMessages(r, body, "model!")
		return h, errors.Join(
			err,
			rule(
				r.URL.Path == "/v1/messages" && r.Header.Get("Anthropic-Version") != "",
				"no such path, or no version",
			),
		)
	},
}

const project = "/v1/projects/p/locations/global"

var claudeOnVertex = dialect{
	name: "vertex-claude", model: "claude-sonnet-5-20260101", base: project, write: writeMessage,
	connect: func(e provider.Endpoint, c *http.Client) provider.Client { return vertex.New(e, c) },
	read: func(r *http.Request, body gjson.Result) (received, error) {
		h, err := readMessages(r, body, "anthropic_version!")
		return h, errors.Join(
			err,
			rule(
				r.URL.Path == project+"/publishers/anthropic/models/claude-sonnet-5@20260101:streamRawPredict",
				"no such path",
			),
		)
	},
}

func asksToThink(thinking gjson.Result) bool {
	return thinking.Get("type").Str == "adaptive" || thinking.Get("type").Str == "enabled"
}

// checkDisplay fails where Claude 5 would think, be paid for it, and show nothing.
func checkDisplay(thinking gjson.Result) error {
	return rule(
		thinking.Get("type").Str != "adaptive" || thinking.Get("display").Str == "summarized",
		"the thinking would be omitted",
	)
}

func readMessages(r *http.Request, body gjson.Result, own string) (received, error) {
	h := received{
		key:    r.Header.Get("X-Api-Key") + bearer(r),
		system: body.Get("system.0.text").Str,
		tools:  stringsOf(body.Get("tools.#.name")),
		thinks: asksToThink(body.Get("thinking")),
	}
	err := errors.Join(
		only(body, own+" max_tokens! messages! stream! system tools thinking output_config"),
		checkDisplay(body.Get("thinking")),
		rule(strings.Count(body.Raw, `"cache_control":{`) <= 4, "at most 4 blocks may have cache_control"),
		rule(
			!body.Get("thinking.block_binding").Exists() ||
				strings.Contains(r.Header.Get("Anthropic-Beta"), "thinking-binding"),
			"block_binding needs its beta",
		),
		rule(
			body.Get("thinking.budget_tokens").Int() < body.Get("max_tokens").Int(),
			"max_tokens must be greater than the budget",
		),
	)
	for _, tool := range body.Get("tools").Array() {
		err = errors.Join(
			err,
			only(tool, "name! input_schema! description"),
			rule(tool.Get("input_schema.type").Str == "object", "a schema must be an object"),
		)
	}
	// opening is the start of the turn that the model is in.
	opening := gjson.Result{}
	for _, m := range body.Get("messages").Array() {
		t := h.next(m.Get("role").Str)
		for _, block := range m.Get("content").Array() {
			err = errors.Join(err, readBlock(t, block))
		}
		if t.role == "user" && t.answers == nil {
			opening = gjson.Result{}
		} else if !opening.Exists() {
			opening = m.Get("content.0.type")
		}
		err = errors.Join(err, rule(t.calls == nil || h.tools != nil, "tool_use needs tools"))
	}
	return h, errors.Join(
		err,
		rule(
			body.Get("thinking.type").Str != "enabled" || !opening.Exists() || opening.Str == "thinking",
			"the turn must start with a thinking block",
		),
	)
}

func readBlock(t *turn, block gjson.Result) error {
	switch block.Get("type").Str {
	case "text":
		t.texts = append(t.texts, block.Get("text").Str)
	case "image":
		t.images++
	case "thinking":
		t.signatures = append(t.signatures, block.Get("signature").Str)
		return errors.Join(
			only(block, "type thinking! signature!"),
			rule(block.Get("thinking").Str == thought, "the thinking block was modified"),
		)
	case "tool_use":
		t.calls = append(t.calls, block.Get("id").Str)
		t.arguments = append(t.arguments, block.Get("input").Raw)
	case "tool_result":
		images := len(block.Get("content.#.source.data").Array())
		t.answers = append(t.answers, block.Get("tool_use_id").Str)
		t.texts = append(t.texts, block.Get("content.0.text").Str)
		t.images += images
		return rule(images == 0 || !block.Get("is_error").Bool(), "an error may hold only text")
	default:
		return errors.New("a block has no type")
	}
	return nil
}

func writeMessage(s stream, reply script) {
	event := func(kind, format string, values ...any) {
		s.send("event: "+kind+"\n"+`data: {"type":"`+kind+`"`+format+"}\n\n", values...)
	}
	index := 0
	block := func(start, kind, field string, pieces []string) {
		index++
		event("content_block_start", `,"index":%d,"content_block":%s`, index, start)
		for _, piece := range pieces {
			event("content_block_delta", `,"index":%d,"delta":{"type":%q,%q:%q}`, index, kind, field, piece)
		}
	}
	event(
		"message_start",
		`,"message":{"usage":{%s}}`,
		cmp.Or(reply.usage, `"input_tokens":40,"cache_read_input_tokens":60,"output_tokens":1`),
	)
	event("ping", "")
	if reply.thinking != "" {
		block(`{"type":"thinking","thinking":""}`, "thinking_delta", "thinking", halves(reply.thinking))
		event(
			"content_block_delta",
			`,"index":%d,"delta":{"type":"signature_delta","signature":%q}`,
			index,
			reply.signature,
		)
	}
	block(`{"type":"text","text":""}`, "text_delta", "text", halves(reply.text))
	for _, call := range reply.calls {
		block(
			`{"type":"tool_use","id":"toolu_1","input":{},"name":"`+call.Name+`"}`,
			"input_json_delta",
			"partial_json",
			halves(call.Arguments),
		)
	}
	if s.pause(reply) {
		return
	} else if reply.end == "error" {
		event("error", `,"error":{"type":"overloaded_error","message":"Overloaded"}`)
		return
	}
	stop := map[string]string{
		"": `"end_turn"`, "length": `"max_tokens"`,
		"filter": `"refusal","stop_details":{"type":"refusal","category":null,"explanation":"` + explanation + `"}`,
	}[reply.end]
	event("message_delta", `,"delta":{"stop_reason":%s},"usage":{"output_tokens":7}`, stop)
	event("message_stop", "")
}
