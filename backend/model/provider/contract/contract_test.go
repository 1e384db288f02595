package contract

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

var dialects = []dialect{
	chatCompletions, claudeOnOpenRouter, geminiOnOpenRouter, openAIResponses, anthropicMessages, claudeOnVertex,
	googleGemini, geminiOnVertex, ollamaChat, bedrockConverse,
}

func each(t *testing.T, test func(*testing.T, dialect)) {
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) { test(t, d) })
	}
}

const thought = "Let me <see>."

var (
	hello    = script{text: "Hello there"}
	twoCalls = script{
		thinking: thought,
		text:     "Reading",
		calls:    []testkit.Call{testkit.Tool("read", "path", "a"), testkit.Tool("list", "depth", 12345678)},
	}
	picture = chat.Image{File: "a.png", MediaType: "image/png"}
	tools   = []provider.Tool{
		{
			Name:        "read",
			Description: "Reads",
			Schema: json.RawMessage(
				`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`,
			),
		},
		{Name: "list", Schema: json.RawMessage(`{"type":"object","properties":{}}`)},
	}
)

// request makes the one that follows a history, which has been through the store.
func (d dialect) request(history ...chat.Entry) provider.Request {
	var stored []chat.Entry
	data, _ := json.Marshal(slices.Concat([]chat.Entry{{Prompt: "ask"}}, history, []chat.Entry{{Context: "now"}}))
	_ = json.Unmarshal(data, &stored)
	return provider.Request{
		Model: d.id(), Purpose: chat.PurposeReply, System: "rules", Tools: tools,
		Messages: chat.Messages(stored, d.id()), Files: fstest.MapFS{"a.png": {Data: []byte("png")}},
	}
}

func (s *server) ask(t *testing.T, request provider.Request) chat.Reply {
	t.Helper()
	reply, err := s.Reply(t.Context(), request, provider.DiscardDeltas)
	testkit.OK(t, err)
	return reply
}

// answered returns a reply with a result for each call, of which the first has an image.
func answered(reply chat.Reply) []chat.Entry {
	entries := []chat.Entry{{Reply: &reply}}
	for _, call := range reply.Calls {
		entries = append(
			entries,
			chat.Entry{
				Result: &chat.Result{CallID: call.ID, Outcome: chat.OutcomeDone, Text: "result of " + call.Tool},
			},
		)
	}
	if len(reply.Calls) > 0 {
		entries[1].Result.Images = []chat.Image{picture}
	}
	return entries
}

func TestTextIsStreamedAndCounted(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GEMINI_API_KEY", "AWS_BEARER_TOKEN_BEDROCK"} {
		t.Setenv(name, "from-the-environment")
	}
	each(t, func(t *testing.T, d dialect) {
		s := d.serve(t, always(hello))
		var shown []string
		reply, err := s.Reply(t.Context(), d.request(), func(piece chat.Delta) { shown = append(shown, piece.Text) })
		testkit.OK(t, err)
		testkit.Equal(t, shown, halves(hello.text))
		reply.Replay = nil
		testkit.Equal(
			t,
			reply,
			chat.Reply{Model: d.id(), Text: hello.text, Usage: chat.Usage{Input: 100, Cached: 60, Output: 7}},
		)
		testkit.Equal(
			t,
			[]string{s.last().key, s.last().system, s.last().turns[0].texts[0]},
			[]string{key, "rules", "ask\n\nnow"},
		)
		testkit.Equal(t, s.last().tools, []string{"read", "list"})

		s.Client = d.connect(provider.Endpoint{BaseURL: s.url + d.base}, &http.Client{})
		s.ask(t, d.request())
		testkit.Lacks(t, s.last().key, "environment")
	})
}

func TestParallelCallsGoBackWithTheirThinkingResultsAndImages(t *testing.T) {
	each(t, func(t *testing.T, d dialect) {
		s := d.serve(t, always(twoCalls))
		reply := s.ask(t, d.request())
		testkit.Equal(t, reply.Reasoning, thought)
		for i, call := range twoCalls.calls {
			testkit.Equal(t, testkit.Call{Name: reply.Calls[i].Tool, Arguments: string(reply.Calls[i].Arguments)}, call)
		}

		s.ask(t, d.request(answered(reply)...))
		said := s.last().turns[1]
		told := s.last().turns[2]
		testkit.Equal(t, said.arguments, []string{`{"path":"a"}`, `{"depth":12345678}`})
		testkit.Equal(t, said.texts, []string{"Reading"})
		testkit.Equal(t, told.texts[:2], []string{"result of read\n\n(An image follows.)", "result of list\n\nnow"})
		testkit.Equal(t, told.images, 1)
		for i, id := range said.calls {
			testkit.Equal(t, strings.HasSuffix(id, callID(i)), d.ownIDs)
		}
		if d.unsigned {
			testkit.Contains(t, s.last().raw, `"thinking":"Let me`)
		} else {
			testkit.Equal(t, said.signatures, []string{d.signature()})
		}
	})
}

func TestAnAttachedImageGoesWithItsMessage(t *testing.T) {
	each(t, func(t *testing.T, d dialect) {
		s := d.serve(t, always(hello))
		s.ask(
			t,
			d.request(
				chat.Entry{Prompt: "see", Files: []chat.Attachment{{Told: "attached", Images: []chat.Image{picture}}}},
			),
		)
		testkit.Equal(t, s.last().turns[2].images, 1)
		testkit.Contains(t, s.last().turns[2].texts[0], "see\n\nattached")
	})
}

func TestAModelThatCannotSeeIsToldOfTheImage(t *testing.T) {
	each(t, func(t *testing.T, d dialect) {
		s := d.serve(t, always(twoCalls))
		request := d.request(answered(s.ask(t, d.request()))...)
		request.Traits.Sees = new(false)
		s.ask(t, request)
		testkit.Equal(t, s.last().turns[2].images, 0)
		testkit.Contains(t, s.last().raw, "An image is left out")
	})
}

func TestStopKeepsTheWordsAndNothingElse(t *testing.T) {
	each(t, func(t *testing.T, d dialect) {
		held := twoCalls
		held.end = "hold"
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		reply, err := d.serve(t, always(held)).Reply(ctx, d.request(), func(piece chat.Delta) {
			if piece.Text == halves(held.text)[1] {
				stop()
			}
		})
		if !errors.Is(err, context.Canceled) || reply.Text != held.text || reply.Calls != nil || reply.Replay != nil {
			t.Errorf("got %+v, %v", reply, err)
		}
	})
}

func TestACallCutByTheLengthLimitNeverRuns(t *testing.T) {
	each(t, func(t *testing.T, d dialect) {
		reply := d.serve(t, always(script{end: "length", calls: []testkit.Call{{Name: "read", Arguments: `{"path":"/ho`}}})).
			ask(t, d.request())
		if !reply.Truncated ||
			slices.ContainsFunc(reply.Calls, func(call chat.Call) bool { return call.Flaw != chat.FlawTruncated }) {
			t.Errorf("got %+v", reply)
		}
	})
}

func TestEachClassOfErrorIsNamed(t *testing.T) {
	broken := func(end string) script { return script{text: "So", calls: twoCalls.calls, end: end} }
	each(t, func(t *testing.T, d dialect) {
		for _, tc := range []struct {
			reply   script
			problem string
			kind    provider.FailureKind
		}{
			{script{status: 401, text: "bad key " + key}, "key", provider.Permanent},
			{script{status: 400, text: "API key not valid. Please pass a valid API key."}, "key", provider.Permanent},
			{script{status: 403, text: "The security token included in the request is invalid."}, "key", provider.Permanent},
			{script{status: 400, text: "Your credit balance is too low"}, "credit", provider.Permanent},
			{script{status: 403, text: "no access"}, "forbidden", provider.Permanent},
			{script{status: 404, text: "no such model"}, "modelNotFound", provider.Permanent},
			{script{status: 400, text: "prompt is too long: 300 tokens > 200 maximum"}, "tooLong", provider.Permanent},
			{script{status: 400, text: "Input is too long for requested model."}, "tooLong", provider.Permanent},
			{script{status: 400, text: "m does not support tools"}, "noTools", provider.Permanent},
			{script{status: 400, text: "something else"}, "refused", provider.Permanent},
			{script{status: 400, text: "Your image or thinking broke the content policy"}, "filtered", provider.Permanent},
			{script{status: 429, text: "slow down"}, "busy", provider.Transient},
			{script{status: 529, text: "overloaded"}, "server", provider.Transient},
			{broken("error"), "server", provider.Transient},
			{broken("cut"), "cut", provider.Transient},
			{script{thinking: thought}, "empty", provider.Transient},
			{broken("filter"), "filtered", provider.Permanent},
		} {
			if tc.problem == "filtered" && d.name == "ollama" {
				// Ollama has no content filter.
				continue
			}
			s := d.serve(t, always(tc.reply))
			reply, err := s.Reply(t.Context(), d.request(), provider.DiscardDeltas)
			failure, _ := errors.AsType[*provider.Failure](err)
			if !chat.IsProblem(err, "problem."+tc.problem) || failure.Kind != tc.kind || reply.Calls != nil ||
				len(s.requests()) != 1 {
				t.Fatalf("%+v: got %v and %+v, in %d requests", tc.reply, err, reply, len(s.requests()))
			}
			testkit.Lacks(t, err.Error(), key)
			testkit.Equal(t, failure.RetryAfter == 3*time.Second, tc.reply.status != 0)
		}

		_, err := d.connect(provider.Endpoint{BaseURL: "http://127.0.0.1:0" + d.base, Key: key}, &http.Client{}).
			Reply(t.Context(), d.request(), provider.DiscardDeltas)
		testkit.Problem(t, err, "problem.notRunning")
	})
}

func TestTheKeyFollowsNoRedirect(t *testing.T) {
	each(t, func(t *testing.T, d dialect) {
		elsewhere := d.serve(t, always(hello))
		first := httptest.NewServer(http.RedirectHandler(elsewhere.url, http.StatusTemporaryRedirect))
		defer first.Close()
		_, err := d.connect(provider.Endpoint{BaseURL: first.URL + d.base, Key: key}, &http.Client{}).
			Reply(t.Context(), d.request(), provider.DiscardDeltas)
		if err == nil || len(elsewhere.requests()) > 0 {
			t.Errorf("got %v, and %d requests went on", err, len(elsewhere.requests()))
		}
	})
}

func TestWhatIsRefusedIsLeftOutAndTheChatGoesOn(t *testing.T) {
	each(t, func(t *testing.T, d dialect) {
		history := answered(d.serve(t, always(twoCalls)).ask(t, d.request()))
		for refusal, objects := range map[string]func(received) bool{
			"Invalid `signature` in `thinking` block":                 func(h received) bool { return h.turns[1].signatures != nil },
			"this model does not support image input":                 func(h received) bool { return h.turns[2].images > 0 },
			"Thinking is not supported: reasoning":                    func(h received) bool { return h.thinks },
			"tools.0.custom.input_schema: JSON schema is invalid":     func(h received) bool { return h.tools[0] == "read" },
			"tools[0].function_declarations[0].parameters: malformed": func(h received) bool { return h.tools[0] == "read" },
			"Invalid schema for function 'read': no":                  func(h received) bool { return h.tools[0] == "read" },
		} {
			s := d.serve(t, func(h received) script {
				if objects(h) {
					return script{status: 400, text: refusal}
				}
				return hello
			})
			request := d.request(history...)
			var warned, told string
			request.Warn = func(problem *chat.Problem) {
				warned = problem.Phrase.Values["tool"]
				told = problem.Phrase.Key
			}
			s.ask(t, request)
			asked := len(s.requests())
			s.ask(t, request)
			testkit.Equal(t, len(s.requests()), asked+1)
			testkit.Equal(t, told == "problem.picturesRefused", strings.Contains(refusal, "image"))
			testkit.Equal(t, warned == "read", len(s.last().tools) == 1)
			testkit.Equal(
				t,
				warned == "read",
				strings.Contains(refusal, "chema") || strings.Contains(refusal, "malformed"),
			)
		}
	})
}

func TestASchemaForTheReplyIsSentOrElseDescribed(t *testing.T) {
	each(t, func(t *testing.T, d dialect) {
		s := d.serve(t, func(h received) script {
			if h.system == "rules" {
				return script{status: 400, text: "this schema is not supported"}
			}
			return hello
		})
		request := provider.Question(chat.PurposeInterpreter, "rules", "text")
		request.Model = d.id()
		request.Schema = json.RawMessage(`{"type":"object","properties":{"verdict":{"type":"string"}}}`)
		s.ask(t, request)
		testkit.Contains(t, s.requests()[0].raw, "verdict")
		testkit.Contains(t, s.last().system, "verdict")
		testkit.Equal(t, s.last().thinks, false)
	})
}
