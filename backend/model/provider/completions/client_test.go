package completions

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

const testKey = "sk-test-0123456789"

// A server is a client, with the bodies of the requests that it has sent.
type server struct {
	*Client
	mu     sync.Mutex
	bodies []string
}

func serve(t *testing.T, answer func(request string) (int, string)) *server {
	t.Helper()
	s := &server{}
	s.Client = connect(t, testKey, func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.bodies = append(s.bodies, string(request))
		status, body := answer(string(request))
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
	return s
}

func (s *server) requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bodies)
}

func connect(t *testing.T, key string, handler http.HandlerFunc) *Client {
	t.Helper()
	listener := httptest.NewServer(handler)
	t.Cleanup(listener.Close)
	return New(provider.Endpoint{Title: "Mock", BaseURL: listener.URL + "/v1", Key: key}, listener.Client())
}

func always(status int, body string) func(string) (int, string) {
	return func(string) (int, string) { return status, body }
}

func discard(chat.Delta) {}

func mustReply(t *testing.T, p provider.Provider, request provider.Request) chat.Reply {
	t.Helper()
	reply, err := p.Reply(t.Context(), request, discard)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestFailuresAreNamedAndCarryNeitherCallsNorTheKey(t *testing.T) {
	call := words("hi") + part(0, "1", "a", x1)
	for _, tc := range []struct {
		name          string
		status        int
		body, problem string
		kind          provider.FailureKind
	}{
		{"cut stream", 200, call, "problem.cut", provider.Transient},
		{"cut JSON", 200, wholeJSON[:40], "problem.cut", provider.Transient},
		{"no body", 200, "", "problem.cut", provider.Transient},
		{"blank reply", 200, words(" \n") + stop, "problem.empty", provider.Transient},
		{"reasoning alone", 200, piece(`{"reasoning":"hm"}`) + stop, "problem.empty", provider.Transient},
		{"filtered", 200, end("content_filter"), "problem.filtered", provider.Permanent},
		{"error in mid-stream", 200, call + event(`{"error":"overloaded `+testKey+`"}`) + stop, "problem.server", provider.Transient},
		{"error with a status", 200, call + event(`{"error":{"code":402}}`), "problem.credit", provider.Permanent},
		{"error as the finish reason", 200, call + end("error"), "problem.server", provider.Transient},
		{"error as plain JSON", 200, `{"error":{"code":429}}`, "problem.busy", provider.Transient},
		{"quoted key", 401, "bad key " + testKey, "problem.key", provider.Permanent},
	} {
		t.Run(tc.name, func(t *testing.T) {
			reply, err := serve(t, always(tc.status, tc.body)).Reply(t.Context(), provider.Request{}, discard)
			failure, _ := errors.AsType[*provider.Failure](err)
			if !chat.IsProblem(err, tc.problem) || failure.Kind != tc.kind {
				t.Fatalf("got %+v, want %s", err, tc.problem)
			}
			if len(reply.Calls) > 0 || strings.Contains(err.Error(), testKey) {
				t.Errorf("reply %q, error %v", sketch(reply), err)
			}
		})
	}
}

func TestPlaceholderKeyDoesNotGarbleTheDiagnosis(t *testing.T) {
	client := connect(t, "x", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "maximum context length exceeded", http.StatusBadRequest)
	})
	if _, err := client.Reply(t.Context(), provider.Request{}, discard); !chat.IsProblem(err, "problem.tooLong") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheEndpointsOwnKeyIsSent(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-from-the-environment")
	for key, want := range map[string]string{"": "", testKey: "Bearer " + testKey} {
		client := connect(t, key, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, words(r.URL.Path+r.Header.Get("Authorization"))+stop)
		})
		if got := mustReply(t, client, provider.Request{}).Text; got != "/v1/chat/completions"+want {
			t.Errorf("the server saw %q", got)
		}
	}
}

func TestStopKeepsTheWordsAndNoCalls(t *testing.T) {
	client := connect(t, "", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, part(0, "1", "write", x1)+words("hi"))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		_, _ = io.WriteString(w, part(1, "2", "write", x2)+stop)
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reply, err := client.Reply(ctx, provider.Request{}, func(chat.Delta) { cancel() })
	if !errors.Is(err, context.Canceled) || sketch(reply) != "hi" {
		t.Errorf("got %q, %v", sketch(reply), err)
	}
}

func TestReplyEndsThoughTheServerKeepsTheStreamOpen(t *testing.T) {
	client := connect(t, "", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, words("hi")+stop)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	if got := mustReply(t, client, provider.Request{}).Text; got != "hi" {
		t.Errorf("got %q", got)
	}
}

// after is the request that follows a reply.
func after(reply chat.Reply) provider.Request {
	return provider.Request{Messages: chat.Messages([]chat.Entry{{Prompt: "ask"}, {Reply: &reply}}, reply.Model)}
}

func TestReasoningGoesBackTheWayItCame(t *testing.T) {
	for _, field := range []string{`"reasoning_content":"hm"`, `"reasoning":"hm"`, `"reasoning_details":[{"signature":"s"}]`} {
		s := serve(t, func(request string) (int, string) {
			if strings.Contains(request, "assistant") &&
				(!strings.Contains(request, field) || strings.Count(request, `"reasoning`) != 1) {
				return http.StatusBadRequest, "the reasoning must be passed back"
			}
			return http.StatusOK, piece("{"+field+"}") + part(0, "1", "a", x1) + part(1, "2", "a", x2) + stop
		})
		mustReply(t, s, after(mustReply(t, s, provider.Request{})))
	}
}

func TestSignatureOfACallGoesBackWithIt(t *testing.T) {
	const signature = `"extra_content":{"google":{"thought_signature":"s"}}`
	s := serve(t, always(http.StatusOK, piece(`{"tool_calls":[{"function":{"name":"a"},`+signature+`}]}`)+stop))
	mustReply(t, s, after(mustReply(t, s, provider.Request{})))
	if sent := s.requests()[1]; !strings.Contains(sent, signature) || strings.Contains(sent, "reasoning") {
		t.Errorf("sent %s", sent)
	}
}

// withExtras is a request that holds reasoning, and four results of which one has images.
func withExtras() provider.Request {
	reply := chat.Reply{Reasoning: "hm", Replay: json.RawMessage(`{"field":"reasoning_content"}`)}
	for _, id := range []string{"1", "2", "3", "4"} {
		reply.Calls = append(reply.Calls, chat.Call{ID: id, Tool: "t", Arguments: json.RawMessage("{}")})
	}
	return provider.Request{
		Files: fstest.MapFS{"a.png": {Data: []byte("png")}},
		Messages: []chat.Message{
			{Role: chat.RoleUser, Text: "ask", Context: "then"},
			{Role: chat.RoleAssistant, Reply: reply},
			{Role: chat.RoleTools, Context: "now", Results: []chat.Result{
				{CallID: "1", Text: "text"},
				{
					CallID: "2",
					Text:   "photo",
					Images: []chat.Image{{File: "a.png", MediaType: "image/png"}, {File: "gone.png"}},
				},
				{CallID: "3"},
				{CallID: "4", Text: "error", Outcome: chat.OutcomeFailed},
			}},
		},
	}
}

func TestEachCallGetsOneResultAndImagesFollowThemAll(t *testing.T) {
	s := serve(t, always(http.StatusOK, words("hi")+stop))
	request := withExtras()
	request.Model.Name, request.System = "m", "rules"
	request.Tools = []provider.Tool{{Name: "t", Schema: json.RawMessage(`{"type":"object","properties":{}}`)}}
	mustReply(t, s, request)

	call := func(id string) string {
		return `{"id":"` + id + `","type":"function","function":{"name":"t","arguments":"{}"}}`
	}
	want := `{"model":"m","stream":true,"stream_options":{"include_usage":true},` +
		`"tools":[{"type":"function","function":{"name":"t","parameters":{"type":"object","properties":{}}}}],` +
		`"messages":[{"role":"system","content":"rules"},{"role":"user","content":"ask\n\nthen"},` +
		`{"role":"assistant","content":"","tool_calls":[` + call("1") + "," + call("2") + "," + call("3") + "," + call("4") + `],"reasoning_content":"hm"},` +
		`{"role":"tool","content":"text","tool_call_id":"1"},` +
		`{"role":"tool","content":"photo\n\n(An image follows.)\n\n(An image was here, but its file is gone.)","tool_call_id":"2"},` +
		`{"role":"tool","content":"(no output)","tool_call_id":"3"},` +
		`{"role":"tool","content":"error\n\nnow","tool_call_id":"4"},` +
		`{"role":"user","content":[{"type":"text","text":"Image from call 2:"},{"type":"image_url","image_url":{"url":"data:image/png;base64,cG5n"}}]}]}`
	if got := s.requests()[0]; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

var extraFields = []string{"image_url", "reasoning_content", "stream_options"}

func TestWhatAServerRefusesIsLeftOutFromThenOn(t *testing.T) {
	for _, tc := range []struct {
		field  string
		status int
		body   string
	}{
		{"reasoning_content", 400, "property 'reasoning_content' is unsupported"},
		{"stream_options", 422, "extra input: stream_options"},
		{"image_url", 500, "image input is not supported"},
		{"image_url", 404, "No endpoints found that support image input"},
		{"image_url", 413, ""},
	} {
		s := serve(t, func(request string) (int, string) {
			if strings.Contains(request, tc.field) {
				return tc.status, tc.body
			}
			return http.StatusOK, words("hi") + stop
		})
		mustReply(t, s, withExtras())
		mustReply(t, s, withExtras())
		sent := s.requests()
		for _, field := range extraFields {
			if len(sent) != 3 || strings.Contains(sent[2], field) == (field == tc.field) {
				t.Errorf("%d %s: %d requests, and the last is wrong about %s", tc.status, tc.body, len(sent), field)
			}
		}
	}
}

func TestFailureThatOnlyMentionsAnExtraDoesNotTakeItAway(t *testing.T) {
	for _, tc := range []struct {
		status, times int
		body          string
	}{
		{429, 1, "rate limit reached for llama-vision"},
		{503, 1, "the model is being provisioned"},
		// Neither leaving the reasoning out nor a placeholder helps.
		{400, 3, "reasoning_content is missing from message 2"},
	} {
		s := serve(t, func(string) (int, string) {
			tc.times--
			if tc.times >= 0 {
				return tc.status, tc.body
			}
			return http.StatusOK, words("hi") + stop
		})
		if _, err := s.Reply(t.Context(), withExtras(), discard); err == nil {
			t.Errorf("%s: no failure", tc.body)
		}
		mustReply(t, s, withExtras())
		if sent := s.requests(); sent[len(sent)-1] != sent[0] {
			t.Errorf("%s: then sent %s", tc.body, sent[len(sent)-1])
		}
	}
}

func TestModelsAreListedWithWhatIsSaidOfThem(t *testing.T) {
	for body, want := range map[string]string{
		`{"data":[{"id":"a","max_model_len":2}, {"id":"b","meta":{"n_ctx":3}}, {"id":"c","context_length":"odd"}, {}]}`: "a 2, b 3, c 0",
		`[{"id":"bare","context_length":1,"pricing":{"input":3}}]`:                                                      "bare 1",
		`{"data":[{"id":"a","supported_parameters":["tools"],"architecture":{"input_modalities":["text"]},"pricing":{"prompt":"0.000002","completion":"0.00001"}},
			{"id":"router","supported_parameters":["seed"],"pricing":{"prompt":"-1"}}]}`: "a 0 calls blind {2 10 0 0}, router 0 no calls",
		`{"data":[{"id":"loaded","meta":{}}], "default_generation_settings":{"n_ctx":8}, "chat_template_caps":{"supports_tools":false}}`:                            "loaded 8 no calls",
		`{"data":[{"id":"loaded","meta":{}}], "default_generation_settings":{"n_ctx":8}, "chat_template_caps":{"supports_tools":true,"supports_tool_calls":false}}`: "loaded 8 no calls",
	} {
		listings, err := serve(t, always(http.StatusOK, body)).Models(t.Context())
		var got []string
		for _, l := range listings {
			line := fmt.Sprint(l.Name, " ", l.Window)
			if l.Calls != nil {
				line += map[bool]string{true: " calls", false: " no calls"}[*l.Calls]
			}
			if !chat.TrueOrUnknown(l.Sees) {
				line += " blind"
			}
			if l.Price != nil {
				line += fmt.Sprintf(" %.3g", *l.Price)
			}
			got = append(got, line)
		}
		if err != nil || strings.Join(got, ", ") != want {
			t.Errorf("got %q, %v; want %s", got, err, want)
		}
	}
}

func TestServerWithoutAListIsToldFromOneThatFails(t *testing.T) {
	for _, tc := range []struct {
		status        int
		body, problem string
	}{
		{404, "", "problem.notAModelServer"},
		{405, "", "problem.notAModelServer"},
		{501, "", "problem.notAModelServer"},
		{200, "<html>", "problem.notAModelServer"},
		{200, `{"error":"Unexpected endpoint"}`, "problem.notAModelServer"},
		{401, "", "problem.key"},
		{500, "", "problem.server"},
	} {
		if _, err := serve(t, always(tc.status, tc.body)).Models(t.Context()); !chat.IsProblem(err, tc.problem) {
			t.Errorf("%d %s: got %v", tc.status, tc.body, err)
		}
	}
}
