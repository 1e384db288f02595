package contract

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gander/backend/model/provider"
	"gander/backend/model/provider/completions"
	"gander/backend/model/provider/wire"
)

// A reasoner is how the model behind a Chat Completions server sends its reasoning, and wants it back.
type reasoner struct {
	// details returns the pieces of a reply's reasoning_details.
	details func(script) []string
	// signatures checks an earlier reply, and returns those that it holds.
	signatures func(message gjson.Result) ([]string, error)
}

var chatCompletions = completionsDialect("completions", "m", reasoner{
	details: func(reply script) []string { return []string{fmt.Sprintf(`{"signature":%q}`, reply.signature)} },
	signatures: func(message gjson.Result) ([]string, error) {
		return stringsOf(message.Get("reasoning_details.#.signature")), nil
	},
})

// OpenRouter streams one block of Claude's in pieces with one index, the signature last.
var claudeOnOpenRouter = completionsDialect("router-claude", "anthropic/claude-sonnet-5", reasoner{
	details: func(reply script) (pieces []string) {
		const piece = `{"type":"reasoning.text","format":"anthropic-claude-v1","index":0,%s}`
		for _, half := range halves(reply.thinking) {
			pieces = append(pieces, fmt.Sprintf(piece, fmt.Sprintf(`"text":%q,"signature":""`, half)))
		}
		return append(pieces, fmt.Sprintf(piece, fmt.Sprintf(`"signature":%q`, reply.signature)))
	},
	signatures: func(message gjson.Result) (signatures []string, err error) {
		for _, block := range message.Get(`reasoning_details.#(type=="reasoning.text")#`).Array() {
			signatures = append(signatures, block.Get("signature").Str)
			err = errors.Join(err, rule(block.Get("text").Str == thought, "Invalid `signature` in `thinking` block"))
		}
		return signatures, err
	},
})

// OpenRouter ties Gemini's signature to a reply's first call by that call's id.
var geminiOnOpenRouter = completionsDialect("router-gemini", "google/gemini-3", reasoner{
	details: func(reply script) []string {
		id := "null"
		if len(reply.calls) > 0 {
			id = `"` + callID(0) + `"`
		}
		return []string{
			fmt.Sprintf(`{"type":"reasoning.text","format":"google-gemini-v1","index":0,"text":%q}`, reply.thinking),
			fmt.Sprintf(
				`{"type":"reasoning.encrypted","format":"google-gemini-v1","index":0,"id":%s,"data":%q}`,
				id,
				reply.signature,
			),
		}
	},
	signatures: func(message gjson.Result) (signatures []string, err error) {
		for _, entry := range message.Get(`reasoning_details.#(type=="reasoning.encrypted")#`).Array() {
			if data := entry.Get("data").Str; data != wire.PlaceholderSignature {
				signatures = append(signatures, data)
			}
			err = errors.Join(
				err,
				rule(
					entry.Get("id").Str == message.Get("tool_calls.0.id").Str,
					"Function call is missing a thought_signature",
				),
			)
		}
		return signatures, err
	},
})

func completionsDialect(name, model string, r reasoner) dialect {
	return dialect{
		name: name, model: model, base: "/v1", ownIDs: true, read: r.read, write: r.write,
		connect: func(e provider.Endpoint, c *http.Client) provider.Client { return completions.New(e, c) },
	}
}

func (r reasoner) read(request *http.Request, body gjson.Result) (received, error) {
	h := received{key: bearer(request), tools: stringsOf(body.Get("tools.#.function.name"))}
	fields := "model! messages! stream! tools max_tokens response_format stream_options"
	if strings.HasPrefix(body.Get("model").Str, "anthropic/") {
		fields += " cache_control reasoning"
	}
	err := errors.Join(rule(request.URL.Path == "/v1/chat/completions", "no such path"), only(body, fields))
	var ids []string
	for _, m := range body.Get("messages").Array() {
		role := m.Get("role").Str
		content := m.Get("content")
		if role == "system" {
			h.system = content.Str
			continue
		}
		t := h.in(strings.Replace(role, "tool", "user", 1))
		if role == "tool" {
			err = errors.Join(
				err,
				rule(t.images == 0 && !content.IsArray(), "a tool's message takes only text, and follows its call"),
			)
			t.answers = append(t.answers, m.Get("tool_call_id").Str)
		}
		if content.Str != "" {
			t.texts = append(t.texts, content.Str)
		}
		t.texts = append(t.texts, stringsOf(content.Get("#.text"))...)
		t.images += len(content.Get("#.image_url.url").Array())
		t.calls = stringsOf(m.Get("tool_calls.#.id"))
		t.arguments = stringsOf(m.Get("tool_calls.#.function.arguments"))
		ids = append(ids, t.calls...)
		signatures, unfit := r.signatures(m)
		t.signatures = signatures
		err = errors.Join(err, unfit)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(ids)))
	return h, errors.Join(err, rule(len(distinct) == len(ids), "the calls' ids must be unique"))
}

func (r reasoner) write(s stream, reply script) {
	delta := func(format string, values ...any) {
		s.send(`data: {"choices":[{"delta":{`+format+"}}]}\n\n", values...)
	}
	if reply.thinking != "" {
		delta(`"reasoning":%q`, reply.thinking)
		for _, piece := range r.details(reply) {
			delta(`"reasoning_details":[%s]`, piece)
		}
	}
	for _, piece := range halves(reply.text) {
		delta(`"content":%q`, piece)
	}
	for i, call := range reply.calls {
		delta(`"tool_calls":[{"index":%d,"id":%q,"function":{"name":%q}}]`, i, callID(i), call.Name)
		for _, piece := range halves(call.Arguments) {
			delta(`"tool_calls":[{"index":%d,"function":{"arguments":%q}}]`, i, piece)
		}
	}
	if s.pause(reply) {
		return
	} else if reply.end == "error" {
		s.send(`data: {"error":{"message":"overloaded"}}` + "\n\n")
	}
	s.send(`data: {"choices":[{"finish_reason":%q}],"usage":{%s}}`+"\n\ndata: [DONE]\n\n",
		map[string]string{"": "stop", "length": "length", "filter": "content_filter"}[reply.end],
		cmp.Or(reply.usage, `"prompt_tokens":100,"completion_tokens":7,"prompt_tokens_details":{"cached_tokens":60}`))
}
