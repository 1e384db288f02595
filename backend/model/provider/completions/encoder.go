package completions

import (
	"bytes"
	"encoding/json"
	"reflect"
	"sync"

	"gander/backend/model/provider/wire"
)

// A cachingEncoder encodes requests as JSON. Each request of a chat extends the last, so the encoder reuses the JSON of
// the tools and messages that have not changed, which is many times quicker than escaping them again.
type cachingEncoder struct {
	// mu guards all other fields.
	mu sync.Mutex

	tools     []wire.Function
	toolsJSON []byte

	messages []wireMessage
	// messagesJSON holds the JSON of each of messages.
	messagesJSON [][]byte
}

// encode returns the JSON of a request, with its tools and messages spliced in from the cache.
func (e *cachingEncoder) encode(request wireRequest) ([]byte, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.cacheTools(request.Tools); err != nil {
		return nil, err
	}
	if err := e.cacheMessages(request.Messages); err != nil {
		return nil, err
	}
	options, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	parts := make([][]byte, 0, 2*len(e.messagesJSON)+4)
	parts = append(parts, bytes.TrimSuffix(options, []byte("}")))
	if len(e.tools) > 0 {
		parts = append(parts, []byte(`,"tools":`), e.toolsJSON)
	}
	parts = append(parts, []byte(`,"messages":[`))
	for i, message := range e.messagesJSON {
		if i > 0 {
			parts = append(parts, []byte(","))
		}
		parts = append(parts, message)
	}
	parts = append(parts, []byte("]}"))
	return bytes.Join(parts, nil), nil
}

// cacheTools encodes the tools, unless they are those of the last request.
func (e *cachingEncoder) cacheTools(tools []wire.Function) error {
	if reflect.DeepEqual(e.tools, tools) {
		return nil
	}
	encoded, err := json.Marshal(tools)
	if err != nil {
		return err
	}
	e.tools = tools
	e.toolsJSON = encoded
	return nil
}

// cacheMessages encodes the messages from the first that differs from the last request.
func (e *cachingEncoder) cacheMessages(messages []wireMessage) error {
	// DeepEqual compares every field, also one that is added later. A list of fields could miss it, and send a stale
	// message.
	same := 0
	for same < min(len(e.messages), len(messages)) && reflect.DeepEqual(&e.messages[same], &messages[same]) {
		same++
	}
	e.messages = e.messages[:same]
	e.messagesJSON = e.messagesJSON[:same]
	for _, message := range messages[same:] {
		encoded, err := json.Marshal(message)
		if err != nil {
			return err
		}
		e.messages = append(e.messages, message)
		e.messagesJSON = append(e.messagesJSON, encoded)
	}
	return nil
}
