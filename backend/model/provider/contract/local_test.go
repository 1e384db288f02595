package contract

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/completions"
	"gander/backend/model/provider/ollama"
	"gander/backend/testkit"
)

func TestOnlyTheReplyOfAModelOnThisComputerThinks(t *testing.T) {
	bodies := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- body
		_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"a"}}],"message":{"content":"a"},"done":true}`)
	}))
	defer server.Close()
	endpoint := provider.Endpoint{BaseURL: server.URL + "/v1"}
	sent := func(client provider.Client, purpose chat.Purpose, ownWeights bool) gjson.Result {
		request := provider.Question(purpose, "", "hi")
		request.Traits.OwnWeights = ownWeights
		_, err := client.Reply(t.Context(), request, provider.DiscardDeltas)
		testkit.OK(t, err)
		return gjson.ParseBytes(<-bodies)
	}
	llama := completions.New(endpoint, server.Client())
	for field, client := range map[string]provider.Client{"chat_template_kwargs.enable_thinking": llama, "think": ollama.New(endpoint, server.Client())} {
		testkit.Equal(t, sent(client, chat.PurposeTitle, true).Get(field).Raw, "false")
		testkit.Equal(t, sent(client, chat.PurposeReply, true).Get(field).Raw, "")
	}
	// A hosted service may refuse a field that it does not know.
	testkit.Equal(t, sent(llama, chat.PurposeTitle, false).Get("chat_template_kwargs").Raw, "")
}

// llama-server promises to keep a connection alive, and closes it after each stream. A request that follows at once can
// go out before the client has noticed. This server always loses that race.
func TestARequestSurvivesAServerThatClosesItsConnectionAfterAStream(t *testing.T) {
	var usedConnections sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, wasUsed := usedConnections.LoadOrStore(r.RemoteAddr, true)
		if wasUsed {
			panic(http.ErrAbortHandler)
		}
		chatCompletions.write(stream{w, r}, hello)
	}))
	defer server.Close()
	client := completions.New(provider.Endpoint{BaseURL: server.URL + "/v1"}, server.Client())
	for range 3 {
		_, err := client.Reply(t.Context(), chatCompletions.request(), provider.DiscardDeltas)
		testkit.OK(t, err)
	}
}
