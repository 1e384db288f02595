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
	relayLimit      = 15 * time.Second
	maxMessageBytes = 256 << 10
)

// atEach does something at all relays at once, and yields how each went as it ends.
func atEach(
	ctx context.Context,
	relays []string,
	do func(ctx context.Context, relay string) error,
) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		ctx, cancel := context.WithTimeout(ctx, relayLimit)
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
			if i := <-ended; !yield(relays[i], failures[i]) {
				return
			}
		}
	}
}

// exchange sends one message, and returns the first answer of some kinds. The library's own client knows nothing of the
// user's proxy.
func exchange(
	ctx context.Context,
	client *http.Client,
	relay string,
	message []any,
	isAnswer func(kind string) bool,
) ([]json.RawMessage, error) {
	connection, _, err := websocket.Dial(
		ctx,
		relay,
		&websocket.DialOptions{HTTPClient: client},
	) //nolint:bodyclose // Dial says that it need not be
	if err != nil {
		return nil, err
	}
	defer func() { _ = connection.CloseNow() }() // all has been said
	connection.SetReadLimit(maxMessageBytes)
	for err = wsjson.Write(ctx, connection, message); err == nil; {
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
	answer, err := exchange(
		ctx,
		client,
		relay,
		request,
		func(kind string) bool { return kind == "EVENT" || kind == "EOSE" || kind == "CLOSED" },
	)
	if err != nil {
		return event, err
	} else if len(answer) < 3 || json.Unmarshal(answer[2], &event) != nil {
		return event, errors.New("it does not have it")
	} else if signed, _ := event.CheckSignature(); !signed || event.GetID() != id || event.Kind != kind {
		return event, errors.New("it gave something else")
	}
	return event, nil
}
