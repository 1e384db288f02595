package contract

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"gander/backend/model/provider"
	"gander/backend/model/provider/gemini"
	"gander/backend/model/provider/vertex"
)

var googleGemini = dialect{
	name: "gemini", model: "gemini-3", base: "/v1beta", ownIDs: true,
	write: writeContent(true), read: readContents("/v1beta/models/gemini-3", true),
	connect: func(e provider.Endpoint, c *http.Client) provider.Client { return gemini.New(e, c) },
}

// This endpoint is one of those that give no ids, and know no such field.
var geminiOnVertex = dialect{
	name: "vertex-gemini", model: "gemini-3", base: project,
	write: writeContent(false), read: readContents(project+"/publishers/google/models/gemini-3", false),
	connect: func(e provider.Endpoint, c *http.Client) provider.Client { return vertex.New(e, c) },
}

var skipValidator = base64.StdEncoding.EncodeToString([]byte("skip_thought_signature_validator"))

func readContents(path string, takesIDs bool) func(*http.Request, gjson.Result) (received, error) {
	return func(r *http.Request, body gjson.Result) (received, error) {
		h := received{
			key:    r.Header.Get("X-Goog-Api-Key") + bearer(r),
			system: body.Get("systemInstruction.parts.0.text").Str,
			tools: stringsOf(
				body.Get("tools.0.functionDeclarations.#.name"),
			),
			thinks: body.Get("generationConfig.thinkingConfig.includeThoughts").Bool(),
		}
		err := errors.Join(
			rule(r.URL.RequestURI() == path+":streamGenerateContent?alt=sse", "no such path"),
			only(body, "contents! systemInstruction tools generationConfig"),
			checkThinkingConfig(body.Get("generationConfig.thinkingConfig")),
		)
		for _, schema := range body.Get("tools.0.functionDeclarations.#.parametersJsonSchema").Array() {
			err = errors.Join(err, checkSubset(schema))
		}
		for _, content := range body.Get("contents").Array() {
			t := h.in(strings.Replace(content.Get("role").Str, "model", "assistant", 1))
			answers := len(content.Get("parts.#.functionResponse").Array())
			parts := content.Get("parts").Array()
			err = errors.Join(
				err,
				rule(answers == 0 || answers == len(parts), "responses must have a turn to themselves"),
			)
			for _, part := range parts {
				id := part.Get("function*.id")
				err = errors.Join(
					err,
					readPart(t, part),
					rule(
						!id.Exists() || takesIDs && strings.HasPrefix(id.Str, "call_"),
						"an id is not one that was given",
					),
				)
			}
		}
		return h, err
	}
}

func checkThinkingConfig(config gjson.Result) error {
	hasBoth := config.Get("thinkingLevel").Exists() && config.Get("thinkingBudget").Exists()
	return errors.Join(
		only(config, "includeThoughts thinkingLevel thinkingBudget"),
		rule(!hasBoth, "you can only set one of thinking budget and thinking level"),
	)
}

func readPart(t *turn, part gjson.Result) error {
	signature := part.Get("thoughtSignature").Str
	if signature != "" && signature != skipValidator {
		t.signatures = append(t.signatures, signature)
	}
	switch call, response := part.Get("functionCall"), part.Get("functionResponse"); {
	case call.Exists():
		t.calls = append(t.calls, call.Get("name").Str+call.Get("id").Str)
		if call.Get("args").Exists() {
			t.arguments = append(t.arguments, call.Get("args").Raw)
		}
		return rule(len(t.calls) > 1 || signature != "", "a function call is missing a thought_signature")
	case response.Exists():
		t.answers = append(t.answers, response.Get("name").Str+response.Get("id").Str)
		t.texts = append(t.texts, response.Get("response.*").Str)
		t.images += len(response.Get("parts.#.inlineData.data").Array())
	case part.Get("inlineData.data").Exists():
		t.images++
	default:
		t.texts = append(t.texts, part.Get("text").Str)
	}
	return nil
}

func checkSubset(schema gjson.Result) error {
	if options := schema.Get("anyOf"); options.Exists() {
		err := only(schema, "anyOf")
		for _, option := range options.Array() {
			err = errors.Join(err, checkSubset(option))
		}
		return err
	}
	own, known := map[string]string{"object": "properties required", "array": "items!", "string": "enum", "number": "", "integer": "", "boolean": ""}[schema.Get("type").Str]
	err := errors.Join(
		rule(known, "unknown type in "+schema.Raw),
		only(schema, "type! description minimum maximum minItems maxItems "+own),
	)
	for _, name := range stringsOf(schema.Get("required")) {
		err = errors.Join(err, rule(schema.Get("properties."+name).Exists(), "a required property is not defined"))
	}
	for _, property := range schema.Get("properties").Map() {
		err = errors.Join(err, checkSubset(property))
	}
	if items := schema.Get("items"); items.Exists() {
		err = errors.Join(err, checkSubset(items))
	}
	return err
}

func writeContent(givesIDs bool) func(stream, script) {
	return func(s stream, reply script) { writeParts(s, reply, givesIDs) }
}

func writeParts(s stream, reply script, givesIDs bool) {
	part := func(format string, values ...any) {
		s.send(`data: {"candidates":[{"content":{"role":"model","parts":[{`+format+"}]}}]}\r\n\r\n", values...)
	}
	signed := ""
	if reply.thinking != "" {
		part(`"thought":true,"text":%q`, reply.thinking)
		signed = fmt.Sprintf(`,"thoughtSignature":%q`, reply.signature)
	}
	for _, piece := range halves(reply.text) {
		part(`"text":%q`, piece)
	}
	for i, call := range reply.calls {
		id := ""
		if givesIDs {
			id = fmt.Sprintf(`"id":%q,`, callID(i))
		}
		if gjson.Valid(call.Arguments) {
			part(`"functionCall":{%s"name":%q,"args":%s}%s`, id, call.Name, call.Arguments, signed)
			signed = ""
		}
	}
	if s.pause(reply) {
		return
	} else if reply.end == "error" {
		s.send(`data: {"error":{"code":503,"message":"overloaded"}}` + "\r\n\r\n")
		return
	}
	reason := cmp.Or(
		map[string]string{"": "STOP", "length": "MAX_TOKENS", "filter": "RECITATION"}[reply.end],
		reply.end,
	)
	s.send(
		`data: {"candidates":[{"content":{"parts":[{"text":""%s}]},"finishReason":%q}],`+
			`"usageMetadata":{%s}}`+"\r\n\r\n",
		signed,
		reason,
		cmp.Or(
			reply.usage,
			`"promptTokenCount":100,"cachedContentTokenCount":60,"candidatesTokenCount":4,"thoughtsTokenCount":3`,
		),
	)
}
