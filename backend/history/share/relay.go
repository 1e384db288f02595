package share

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/nbd-wtf/go-nostr"

	"gander/backend/chat"
)

const (
	relayTimeout    = 15 * time.Second
	maxMessageBytes = 256 << 10
)

// atEach does something at all relays at once, and yields how each went as it ends.
func atEach(
	ctx context.Context,
	relays []string,
	do func(ctx context.Context, relay string) error,
) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		ctx, cancel := context.WithTimeout(ctx, relayTimeout)
		defer cancel()
		ended := make(chan int, len(relays))
		failures := make([]error, len(relays))
		for i, relay := range relays {
			go func() {
				if err := do(ctx, relay); err != nil {
					failures[i] = fmt.Errorf("%s: %w", relay, err)
				}
				ended <- i
			}()
		}
		for range relays {
			i := <-ended
			if !yield(relays[i], failures[i]) {
				return
			}
		}
	}
}

// exchange sends one message to a relay, and returns the first answer of some kinds. The library's own client is not
// used, since it knows nothing of the user's proxy.
func exchange(
	ctx context.Context,
	client *http.Client,
	relay string,
	message []any,
	isAnswer func(kind string) bool,
) ([]json.RawMessage, error) {
	options := &websocket.DialOptions{HTTPClient: client}
	//nolint:bodyclose // Dial says that its response need not be closed.
	connection, _, err := websocket.Dial(ctx, relay, options)
	if err != nil {
		return nil, err
	}
	// The exchange is over by then, so a failure to close loses nothing.
	defer func() { _ = connection.CloseNow() }()
	connection.SetReadLimit(maxMessageBytes)
	err = wsjson.Write(ctx, connection, message)
	for err == nil {
		var answer []json.RawMessage
		var kind string
		err = wsjson.Read(ctx, connection, &answer)
		if len(answer) > 1 && json.Unmarshal(answer[0], &kind) == nil && isAnswer(kind) {
			return answer, nil
		}
	}
	return nil, err
}

func put(ctx context.Context, client *http.Client, relay string, event nostr.Event) error {
	answer, err := exchange(ctx, client, relay, []any{"EVENT", event}, func(kind string) bool { return kind == "OK" })
	if err == nil && (len(answer) < 3 || string(answer[2]) != "true") {
		err = fmt.Errorf("it refused: %s", chat.Excerpt(string(answer[len(answer)-1]), 200))
	}
	return err
}

func get(ctx context.Context, client *http.Client, relay, id string) (event nostr.Event, _ error) {
	request := []any{"REQ", "share", map[string][]string{"ids": {id}}}
	isAnswer := func(kind string) bool { return kind == "EVENT" || kind == "EOSE" || kind == "CLOSED" }
	answer, err := exchange(ctx, client, relay, request, isAnswer)
	if err != nil {
		return event, err
	}
	if len(answer) < 3 || json.Unmarshal(answer[2], &event) != nil {
		return event, errors.New("it does not have it")
	}
	signed, err := event.CheckSignature()
	if err != nil || !signed || event.GetID() != id || event.Kind != kind {
		return event, errors.New("it gave something else")
	}
	return event, nil
}
