package testkit

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A PlanRefusal is an error of [ChatGPT]. With no Status it comes after the stream has begun.
type PlanRefusal struct {
	Status int
	Code   string
}

const refusedFields = "background conversation max_output_tokens max_tool_calls metadata moderation " +
	"multi_agent previous_response_id prompt prompt_cache_retention " +
	"safety_identifier temperature top_logprobs top_p truncation user"

func (c *ChatGPT) signedIn(handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		holds := func(s *planSession) bool { return !s.ended && r.Header.Get("Authorization") == "Bearer "+s.access }
		switch {
		case !strings.HasPrefix(r.UserAgent(), "Gander/"):
			c.reject(w, "an app that calls itself "+r.UserAgent())
		case !slices.ContainsFunc(c.sessions, holds):
			refuseWith(w, http.StatusUnauthorized, `{"detail":"Unauthorized"}`)
		default:
			handle(w, r)
		}
	}
}

func listPlanModels(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, `{"models":[
		{"slug":"gpt-6.1-sol","visibility":"list","context_window":272000,"input_modalities":["text","image"]},
		{"slug":"gpt-6.1-terra","visibility":"list"},
		{"slug":"gpt-internal","visibility":"hide"}]}`)
}

func planRequestViolation(request gjson.Result) string {
	for field := range strings.FieldsSeq(refusedFields) {
		if request.Get(field).Exists() {
			return "the field " + field
		}
	}
	if request.Get("store").Raw != "false" || !request.Get("stream").Bool() || !request.Get("input").IsArray() {
		return "a request that is stored, not streamed or no list"
	}
	for _, tool := range request.Get("tools").Array() {
		if tool.Get("type").Str != "namespace" || tool.Get("description").Str == "" ||
			len(tool.Get("tools").Array()) == 0 {
			return "a tool outside a namespace"
		}
	}
	for _, item := range request.Get("input").Array() {
		if item.Get("role").Str == "system" {
			return "a system message"
		}
		if item.Get("type").Str == "function_call" && item.Get("namespace").Str == "" {
			return "a call without its namespace"
		}
	}
	return ""
}

// respond calls the first tool, if there is one and it has no result yet. Otherwise it says the result, or "Hello".
func (c *ChatGPT) respond(w http.ResponseWriter, r *http.Request) {
	// A body that is cut short is rejected below, as an invalid request.
	body, _ := io.ReadAll(r.Body)
	request := gjson.ParseBytes(body)
	if fault := planRequestViolation(request); fault != "" {
		c.reject(w, fault)
		return
	}
	refusal := fmt.Sprintf(`{"error":{"code":%q}}`, c.Refusal.Code)
	if c.Refusal.Status != 0 {
		refuseWith(w, c.Refusal.Status, refusal)
		return
	}

	w.Header()["Content-Type"] = nil // The real stream is reported to have none.
	send := func(format string, values ...any) { fmt.Fprintf(w, "data: "+format+"\n\n", values...) }
	tool := request.Get("tools.0.tools.0.name")
	result := request.Get(`input.#(type=="function_call_output").output`)
	switch {
	case c.Refusal.Code != "":
		send(`{"type":"response.failed","response":%s}`, refusal)
		return
	case result.Exists():
		send(`{"type":"response.output_text.delta","delta":%s}`, result.Raw)
	case tool.Exists():
		send(
			`{"type":"response.output_item.done","item":`+
				`{"type":"function_call","call_id":"call_1","namespace":%s,"name":%s,"arguments":"{}"}}`,
			request.Get("tools.0.name").Raw,
			tool.Raw,
		)
	default:
		send(`{"type":"response.output_text.delta","delta":"Hello"}`)
	}
	send(`{"type":"response.completed","response":{"output":[],"usage":{"input_tokens":900000,"output_tokens":10}}}`)
}

func refuseWith(w http.ResponseWriter, status int, body string) {
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}
