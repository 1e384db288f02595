package completions

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

func TestALimitOnTheReplyGoesUnderTheNameThatTheServerTakes(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `"max_completion_tokens":9`) {
			fmt.Fprint(w, `{"choices":[{"message":{"content":"short"}}]}`)
		} else if strings.Contains(string(body), `"max_tokens":9`) {
			http.Error(w, "Use 'max_completion_tokens' instead.", http.StatusBadRequest)
		}
	}))
	defer server.Close()
	reply, err := New(
		provider.Endpoint{BaseURL: server.URL},
		server.Client(),
	).Reply(t.Context(), provider.Request{MaxTokens: 9}, func(chat.Delta) {})
	if reply.Text != "short" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}
