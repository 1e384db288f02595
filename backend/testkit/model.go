package testkit

import (
	"cmp"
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
)

// A Reply is one line of a model's script.
type Reply struct {
	Reasoning, Text string
	// Hold keeps the stream open after the text, until it is closed or the client has left.
	Hold  chan struct{}
	Calls []Call
	// Finish is the finish reason, "stop" unless set.
	Finish string
	// Status makes the reply a refusal, with Text as its message.
	Status int
}

// A Call is a tool's name and the text of its arguments.
type Call struct{ Name, Arguments string }

// Say is a reply in words.
func Say(text string) Reply { return Reply{Text: text} }

// Use is a reply of calls.
func Use(calls ...Call) Reply { return Reply{Calls: calls} }

// Tool makes a call from alternating names and values.
func Tool(name string, pairs ...any) Call { return Call{name, string(Arguments(pairs...))} }

// Arguments makes a JSON object from alternating names and values.
func Arguments(pairs ...any) json.RawMessage {
	object := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		object[pair[0].(string)] = pair[1]
	}
	data, err := json.Marshal(object)
	must(err)
	return data
}

// A Model is a Chat Completions server on loopback that follows a script. It fails
// the test on a request that a real provider would refuse, or that the script has no reply for.
type Model struct {
	// URL is the base address.
	URL string

	t              testing.TB
	mu             sync.Mutex
	script         []Reply
	sideReply      Reply
	requests       []Request
	window         int
	sideRequests   []Request
	refusedText    string
	refusalMessage string
	filtered       int
}

// NewModel starts a model for the length of the test. Each reply counts 10 tokens in and 2 out.
func NewModel(t testing.TB, script ...Reply) *Model {
	m := &Model{t: t, script: script, sideReply: Reply{Status: http.StatusServiceUnavailable}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", m.complete)
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data":[{"id":"scripted"}]}`)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL + "/v1"
	return m
}

// Settings returns the lines of a settings file that make this the default model.
func (m *Model) Settings() string {
	return "provider: test\nmodel: scripted\nproviders:\n  test:\n    base_url: " + m.URL + "\n"
}

// Script adds replies.
func (m *Model) Script(replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = append(m.script, replies...)
}

// SetSideReply sets the reply to side requests: those for a title, a summary or an opinion.
// They stand outside the script, and fail until this is called.
func (m *Model) SetSideReply(reply Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sideReply = reply
}

// Limit makes the model refuse a request of more tokens, at four bytes each.
func (m *Model) Limit(tokens int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.window = tokens
}

// Filter makes the model refuse every request that holds a word, as a content filter does.
func (m *Model) Filter(word string) {
	m.Refuse(word, "The prompt triggered the content management policy.")
}

// Refuse makes the model answer every request that holds a text with this error.
func (m *Model) Refuse(text, message string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refusedText = text
	m.refusalMessage = message
}

// Filtered counts the requests that were refused because of [Model.Filter] or [Model.Refuse].
func (m *Model) Filtered() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.filtered
}

// SideRequests returns the side requests so far.
func (m *Model) SideRequests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.sideRequests)
}

// Titles counts the side requests, most of which ask for a title.
func (m *Model) Titles() int { return len(m.SideRequests()) }

// Requests returns the requests so far, without the side requests.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Last returns the latest of the requests.
func (m *Model) Last() Request {
	m.t.Helper()
	requests := m.Requests()
	if len(requests) == 0 {
		m.t.Fatal("the model was never asked")
	}
	return requests[len(requests)-1]
}

// next records a request, and returns the reply that is due.
func (m *Model) next(r *http.Request) (Reply, error) {
	request := Request{Key: strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")}
	var body strings.Builder
	if err := json.NewDecoder(io.TeeReader(r.Body, &body)).Decode(&request); err != nil {
		return Reply{}, err
	}
	if err := request.Check(); err != nil {
		return Reply{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.window > 0 && int(r.ContentLength) > 4*m.window {
		return Reply{
			Status: http.StatusBadRequest,
			Text:   fmt.Sprintf("This model's maximum context length is %d tokens.", m.window),
		}, nil
	}
	if m.refusedText != "" && strings.Contains(body.String(), m.refusedText) {
		m.filtered++
		return Reply{Status: http.StatusBadRequest, Text: m.refusalMessage}, nil
	}
	if len(request.Tools) == 0 && !strings.Contains(request.System(), "<turn-context>") {
		m.sideRequests = append(m.sideRequests, request)
		return m.sideReply, nil
	}
	m.requests = append(m.requests, request)
	if len(m.script) == 0 {
		return Reply{}, errors.New("the script has ended")
	}
	reply := m.script[0]
	m.script = m.script[1:]
	return reply, nil
}

type object = map[string]any

// writeJSON sends a value as the body of a response.
func writeJSON(w http.ResponseWriter, value any) {
	// Writing fails only if the client has left, which some tests make it do.
	_ = json.NewEncoder(w).Encode(value)
}

func (m *Model) complete(w http.ResponseWriter, r *http.Request) {
	reply, err := m.next(r)
	if err != nil && r.Context().Err() == nil {
		m.t.Errorf("the model refused a request: %v", err)
		reply = Reply{Status: http.StatusBadRequest, Text: err.Error()}
	}
	if reply.Status != 0 {
		w.WriteHeader(reply.Status)
		writeJSON(w, object{"error": object{"message": reply.Text}})
		return
	}

	w.Header().Set("Content-Type", "text/event-stream")
	send := func(chunk object) {
		data, err := json.Marshal(chunk)
		must(err)
		fmt.Fprintf(w, "data: %s\n\n", data)
		// Flushing fails only if the client has left, which some tests make it do.
		_ = http.NewResponseController(w).Flush()
	}
	delta := func(delta object) { send(object{"choices": []object{{"delta": delta}}}) }
	if reply.Reasoning != "" {
		delta(object{"reasoning_content": reply.Reasoning})
	}
	for word := range strings.SplitAfterSeq(reply.Text, " ") {
		delta(object{"content": word})
	}
	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-r.Context().Done():
		}
	}
	for i, call := range reply.Calls {
		function := object{"name": call.Name, "arguments": call.Arguments}
		// The ids repeat from turn to turn, as some servers' do.
		id := fmt.Sprintf("functions.%s:%d", call.Name, i)
		delta(object{"tool_calls": []object{{"index": i, "id": id, "function": function}}})
	}
	send(object{"choices": []object{{"delta": object{}, "finish_reason": cmp.Or(reply.Finish, "stop")}}})
	send(object{"choices": []object{}, "usage": object{"prompt_tokens": 10, "completion_tokens": 2}})
	fmt.Fprint(w, "data: [DONE]\n\n")
}
