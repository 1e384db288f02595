package ollama

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

// A stream is a server that answers every request with itself.
type stream string

func (s stream) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(s)))}, nil
}

func FuzzAnyStreamGivesAReplyThatCanBeStored(f *testing.F) {
	f.Add(`{"message":{"thinking":"Hm","content":"Hi"}}` + "\n" + `{"done":true,"done_reason":"length","eval_count":2}`)
	f.Add(
		`{"message":{"tool_calls":[{"function":{"name":"a","arguments":{"b":"<"}}},{"function":{"arguments":"[1"}}]},"done":true}`,
	)
	f.Add(`{"error":"out of memory"}`)
	f.Fuzz(func(t *testing.T, body string) {
		client := New(provider.Endpoint{BaseURL: "http://127.0.0.1"}, &http.Client{Transport: stream(body)})
		reply, _ := client.Reply(t.Context(), provider.Request{}, func(chat.Delta) {})
		var loaded chat.Reply
		if stored, err := json.Marshal(reply); err != nil || json.Unmarshal(stored, &loaded) != nil {
			t.Fatalf("%+v cannot be stored: %v", reply, err)
		}
		for i, call := range reply.Calls {
			if text := string(call.Arguments); text[0] != '{' || text != string(loaded.Calls[i].Arguments) {
				t.Errorf("call %+v was loaded as %+v", call, loaded.Calls[i])
			}
		}
	})
}
