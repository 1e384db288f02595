package completions

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/wire"
)

func event(data string) string { return "data: " + data + "\n\n" }

func piece(delta string) string { return event(`{"choices":[{"delta":` + delta + `}]}`) }

func words(text string) string { return piece(fmt.Sprintf(`{"content":%q}`, text)) }

func end(reason string) string {
	return event(`{"choices":[{"delta":{},"finish_reason":"`+reason+`"}]}`) + event("[DONE]")
}

// part is a fragment of a call. An index of -1, and an empty id or name, are left out.
func part(index int, id, name, arguments string) string {
	function := map[string]any{"arguments": arguments}
	fragment := map[string]any{"function": function}
	if index >= 0 {
		fragment["index"] = index
	}
	if id != "" {
		fragment["id"] = id
	}
	if name != "" {
		function["name"] = name
	}
	data, _ := json.Marshal(fragment)
	return piece(`{"tool_calls":[` + string(data) + `]}`)
}

// sketch writes a reply on one line.
func sketch(reply chat.Reply) string {
	text := reply.Text
	if reply.Reasoning != "" {
		text = "(" + reply.Reasoning + ")" + text
	}
	for _, call := range reply.Calls {
		text += " " + call.Tool + string(call.Arguments) + string(call.Flaw)
	}
	return strings.TrimSpace(text)
}

const (
	x1, x2    = `{"x":1}`, `{"x":2}`
	wholeJSON = `{"choices":[{"message":{"content":"hi","tool_calls":[{"id":"1","function":{"name":"a","arguments":"{}"}}]}}]}`
)

var stop = end("stop")

var quirks = []struct{ name, body, want string }{
	{"null error", event(`{"error":null,"choices":[{"delta":{"content":"hi"}}]}`) + stop, "hi"},
	{"empty error", event(`{"error":""}`) + event(`{"error":{}}`) + words("hi") + stop, "hi"},
	{
		"no blank line after the last event",
		words("h") + `data: {"choices":[{"delta":{"content":"i"},"finish_reason":"stop"}]}`,
		"hi",
	},
	{"no blank lines at all", strings.ReplaceAll(words("h")+words("i")+stop, "\n\n", "\n"), "hi"},
	{"byte order mark and CRLF", "\uFEFF" + strings.ReplaceAll(words("hi")+stop, "\n", "\r\n"), "hi"},
	{"data that is not JSON", words("h") + event("ping") + event("42") + words("i") + stop, "hi"},
	{"an event over two lines", "data: {\"choices\":\ndata: [{\"delta\":{\"content\":\"hi\"}}]}\n\n" + stop, "hi"},
	{
		"chunks that carry nothing",
		": wait\n\n" + event(`{"choices":[]}`) + event(`{"choices":[{}]}`) + words("hi") + stop,
		"hi",
	},
	{"an end without a reason", words("hi") + event("[DONE]"), "hi"},
	{"a line of a megabyte", strings.Replace(words("hi"), "{", "{"+strings.Repeat(" ", 1<<20), 1) + stop, "hi"},
	{"plain JSON", wholeJSON, "hi a{}"},
	{"plain JSON over several lines, after blank ones", "\n \n" + strings.ReplaceAll(wholeJSON, ",", ",\n"), "hi a{}"},
	{
		"the message so far beside each delta",
		event(`{"choices":[{"delta":{"content":"hi"},"message":{"content":"hi"}}]}`) + stop,
		"hi",
	},
	{"content in parts", piece(`{"content":[{"text":"h"},{"text":"i"}]}`) + stop, "hi"},
	{
		"reasoning in parts",
		piece(
			`{"content":[{"type":"thinking","thinking":[{"text":"h"}]},{"type":"reasoning","text":"m"},"hi"]}`,
		) + stop,
		"(hm)hi",
	},
	{"arguments encoded twice", part(0, "1", "a", fmt.Sprintf("%q", x1)) + stop, "a" + x1},
	{"fields of odd types", piece(`{"content":{},"refusal":7,"tool_calls":[{"function":{"name":"a"}}]}`) + stop, "a{}"},
	{"reasoning_content", piece(`{"reasoning_content":"hm"}`) + words("hi") + stop, "(hm)hi"},
	{"reasoning", piece(`{"reasoning":"hm"}`) + words("hi") + stop, "(hm)hi"},
	{"reasoning in both fields", piece(`{"reasoning":"hm","reasoning_content":"hm"}`) + words("hi") + stop, "(hm)hi"},

	{"two calls without an index", part(-1, "1", "a", x1) + part(-1, "2", "a", x2) + stop, "a" + x1 + " a" + x2},
	{"two calls with neither index nor id", part(-1, "", "a", x1) + part(-1, "", "a", x2) + stop, "a" + x1 + " a" + x2},
	{
		"two ids under one index",
		part(0, "1", "a", "") + part(0, "", "", x1) + part(0, "2", "a", "") + part(0, "", "", x2) + stop,
		"a" + x1 + " a" + x2,
	},
	{"one id under two indexes", part(0, "1", "a", x1) + part(1, "1", "a", x2) + stop, "a" + x1 + " a" + x2},
	{
		"interleaved by index",
		part(0, "1", "a", `{"x"`) + part(1, "2", "b", `{"x"`) + part(0, "", "", ":1}") + part(1, "", "", ":2}") + stop,
		"a" + x1 + " b" + x2,
	},
	{
		"interleaved by id",
		part(
			-1,
			"1",
			"a",
			`{"x"`,
		) + part(
			-1,
			"2",
			"b",
			`{"x"`,
		) + part(
			-1,
			"1",
			"",
			":1}",
		) + part(
			-1,
			"2",
			"",
			":2}",
		) + stop,
		"a" + x1 + " b" + x2,
	},
	{"an index on the first fragment only", part(0, "1", "a", `{"x"`) + part(-1, "", "", ":1}") + stop, "a" + x1},
	{"a late name", part(0, "1", "", "") + part(0, "", "a", x1) + stop, "a" + x1},
	{
		"id and name in each fragment",
		part(0, "1", "a", `{"x":`) + part(0, "1", "a", "{}}") + part(0, "1", "a", "") + stop,
		`a{"x":{}}`,
	},
	{"the same call twice", strings.Repeat(part(0, "1", "a", x1), 2) + stop, "a" + x1},
	{"the same call under two indexes", part(0, "1", "a", x1) + part(1, "1", "a", x1) + stop, "a" + x1},
	{
		"the same call twice, in fragments",
		strings.Repeat(part(0, "1", "a", "")+part(0, "", "", x1), 2) + stop,
		"a" + x1,
	},
	{"like calls with ids of their own", part(0, "1", "a", x1) + part(1, "2", "a", x1) + stop, "a" + x1 + " a" + x1},
	{
		"empty braces before the arguments",
		part(0, "1", "a", "{}") + part(0, "", "", `{"x"`) + part(0, "", "", ":1}") + stop,
		"a" + x1,
	},

	{"empty arguments", part(0, "1", "a", "") + part(1, "2", "b", "null") + stop, "a{} b{}"},
	{
		"null and absent arguments",
		piece(`{"tool_calls":[{"function":{"name":"a","arguments":null}},{"function":{"name":"b"}}]}`) + stop,
		"a{} b{}",
	},
	{"bare arguments", piece(`{"tool_calls":[{"function":{"name":"a","arguments":{"x": 1}}}]}`) + stop, "a" + x1},
	{
		"arguments that are no object",
		part(0, "1", "a", `{"x":`) + part(1, "2", "b", "[1]") + stop,
		"a{}malformed b{}malformed",
	},
	{
		"arguments cut by the length limit",
		part(0, "1", "a", x1) + part(1, "2", "b", `{"x":`) + end("length"),
		"a" + x1 + " b{}truncated",
	},
	{"a call cut before its arguments", part(0, "1", "a", "") + end("length"), "a{}truncated"},
}

func TestQuirksOfStreamsAreTolerated(t *testing.T) {
	for _, tc := range quirks {
		t.Run(tc.name, func(t *testing.T) {
			var shown chat.Reply
			reply, err := serve(
				t,
				always(http.StatusOK, tc.body),
			).Reply(t.Context(), provider.Request{}, func(d chat.Delta) {
				shown.Text += d.Text
				shown.Reasoning += d.Reasoning
			})
			if got := sketch(reply); err != nil || got != tc.want {
				t.Errorf("got %q, %v; want %q", got, err, tc.want)
			}
			if shown.Text != reply.Text || shown.Reasoning != reply.Reasoning {
				t.Errorf("shown %q", sketch(shown))
			}
		})
	}
}

func TestCallsGetUniqueLegalIDsWhateverTheServerSends(t *testing.T) {
	client := serve(t, always(http.StatusOK, part(0, "functions.read:0", "a", x1)+part(1, "", "a", x2)+stop))
	legal := regexp.MustCompile(`^[A-Za-z0-9]{9}$`)
	ids := map[string]bool{}
	for range 2 {
		for _, call := range mustReply(t, client, provider.Request{}).Calls {
			if legal.MatchString(call.ID) {
				ids[call.ID] = true
			}
		}
	}
	if len(ids) != 4 {
		t.Errorf("four calls had the legal ids %v", ids)
	}
}

func TestUsageAndLengthLimitAreReported(t *testing.T) {
	body := event(`{"choices":[{"finish_reason":"length"}]}`) +
		event(
			`{"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":5}}}`,
		)
	reply := mustReply(t, serve(t, always(http.StatusOK, body)), provider.Request{})
	if !reply.Truncated || reply.Usage != (chat.Usage{Input: 9, Cached: 5, Output: 2}) {
		t.Errorf("reply = %+v", reply)
	}
}

func FuzzAnyStreamGivesAReplyThatCanBeStored(f *testing.F) {
	for _, tc := range quirks {
		if len(tc.body) < 4096 {
			f.Add(tc.body)
		}
	}
	f.Fuzz(func(t *testing.T, body string) {
		reply, _ := wire.New(provider.Endpoint{}, &http.Client{}).
			Reply(t.Context(), provider.Request{}, discard, func(_ context.Context, a *wire.Attempt) error {
				assembled := assembler{Attempt: a}
				_ = readChunks(strings.NewReader(body), assembled.add)
				assembled.close(true)
				return nil
			})
		var loaded chat.Reply
		if stored, err := json.Marshal(reply); err != nil || json.Unmarshal(stored, &loaded) != nil {
			t.Fatalf("%+v cannot be stored: %v", reply, err)
		}
		for i, call := range reply.Calls {
			text := string(call.Arguments)
			if text[0] != '{' || call.Flaw != "" && text != "{}" || text != string(loaded.Calls[i].Arguments) {
				t.Errorf("call %+v was loaded as %+v", call, loaded.Calls[i])
			}
		}
	})
}
