package contract

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
	"github.com/tidwall/gjson"

	"gander/backend/model/provider"
	"gander/backend/model/provider/bedrock"
)

var bedrockConverse = dialect{
	name: "bedrock", model: "us.anthropic.claude-sonnet-5",
	connect: func(e provider.Endpoint, c *http.Client) provider.Client { return bedrock.New(e, c) },
	read: func(r *http.Request, body gjson.Result) (received, error) {
		h := received{
			key:    bearer(r),
			system: body.Get("system.0.text").Str,
			tools: stringsOf(
				body.Get("toolConfig.tools.#.toolSpec.name"),
			),
			thinks: asksToThink(body.Get("additionalModelRequestFields.thinking")),
		}
		err := errors.Join(rule(r.URL.Path == "/model/us.anthropic.claude-sonnet-5/converse-stream", "no such path"),
			only(body, "messages! system toolConfig inferenceConfig additionalModelRequestFields outputConfig"),
			checkDisplay(body.Get("additionalModelRequestFields.thinking")),
			rule(strings.Count(body.Raw, `"cachePoint":{`) <= 4, "at most 4 cache points"))
		for _, tool := range body.Get("toolConfig.tools.#.toolSpec").Array() {
			err = errors.Join(
				err,
				rule(
					tool.Get("description").Str != "" && tool.Get("inputSchema.json.type").Str == "object",
					"a tool needs a description and a schema",
				),
			)
		}
		for _, m := range body.Get("messages").Array() {
			t := h.next(m.Get("role").Str)
			t.texts = append(
				stringsOf(m.Get("content.#.text")),
				stringsOf(m.Get("content.#.toolResult.content.0.text"))...)
			t.calls = stringsOf(m.Get("content.#.toolUse.toolUseId"))
			t.arguments = stringsOf(m.Get("content.#.toolUse.input"))
			t.answers = stringsOf(m.Get("content.#.toolResult.toolUseId"))
			t.signatures = stringsOf(m.Get("content.#.reasoningContent.reasoningText.signature"))
			t.images = strings.Count(m.Raw, `"format":"png"`)
			err = errors.Join(
				err,
				rule(t.calls == nil || h.tools != nil, "toolConfig must be defined when using toolUse"),
			)
		}
		return h, err
	},
	write: func(s stream, reply script) {
		message := func(class, kind, payload string) {
			var headers eventstream.Headers
			headers.Set(":message-type", eventstream.StringValue(class))
			headers.Set(":"+class+"-type", eventstream.StringValue(kind))
			headers.Set(":content-type", eventstream.StringValue("application/json"))
			_ = eventstream.NewEncoder().Encode(s, eventstream.Message{Headers: headers, Payload: []byte(payload)})
			s.send("")
		}
		event := func(kind, format string, values ...any) {
			message("event", kind, fmt.Sprintf("{"+format+"}", values...))
		}
		event("messageStart", `"role":"assistant"`)
		if reply.thinking != "" {
			event("contentBlockDelta", `"contentBlockIndex":0,"delta":{"reasoningContent":{"text":%q}}`, reply.thinking)
			event(
				"contentBlockDelta",
				`"contentBlockIndex":0,"delta":{"reasoningContent":{"signature":%q}}`,
				reply.signature,
			)
		}
		for _, piece := range halves(reply.text) {
			event("contentBlockDelta", `"contentBlockIndex":1,"delta":{"text":%q}`, piece)
		}
		for i, call := range reply.calls {
			event(
				"contentBlockStart",
				`"contentBlockIndex":%d,"start":{"toolUse":{"toolUseId":"t","name":%q}}`,
				i+2,
				call.Name,
			)
			for _, piece := range halves(call.Arguments) {
				event("contentBlockDelta", `"contentBlockIndex":%d,"delta":{"toolUse":{"input":%q}}`, i+2, piece)
			}
		}
		if s.pause(reply) {
			return
		} else if reply.end == "error" {
			message("exception", "modelStreamErrorException", `{"message":"overloaded"}`)
			return
		}
		event(
			"messageStop",
			`"stopReason":%q`,
			map[string]string{"": "end_turn", "length": "max_tokens", "filter": "content_filtered"}[reply.end],
		)
		event(
			"metadata",
			`"usage":{%s}`,
			cmp.Or(reply.usage, `"inputTokens":40,"cacheReadInputTokens":60,"outputTokens":7,"totalTokens":107`),
		)
	},
}
