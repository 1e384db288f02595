package completions

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"gander/backend/model/provider/wire"
)

// A scribe writes requests as JSON. Each extends the last, so it copies what it has written before,
// which is many times quicker than escaping it again.
type scribe struct {
	mu sync.Mutex

	tools     []wire.Function
	toolsJSON []byte

	messages []wireMessage
	written  [][]byte // one for each
}

func (s *scribe) write(request wireRequest) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.learn(request); err != nil {
		return nil, err
	}
	options, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	parts := append(make([][]byte, 0, 2*len(s.written)+4), bytes.TrimSuffix(options, []byte("}")))
	if len(s.tools) > 0 {
		parts = append(parts, []byte(`,"tools":`), s.toolsJSON)
	}
	parts = append(parts, []byte(`,"messages":[`))
	for i, message := range s.written {
		if i > 0 {
			parts = append(parts, []byte(","))
		}
		parts = append(parts, message)
	}
	return bytes.Join(append(parts, []byte("]}")), nil), nil
}

// learn writes what differs from the last request.
func (s *scribe) learn(request wireRequest) error {
	if !reflect.DeepEqual(s.tools, request.Tools) {
		written, err := json.Marshal(request.Tools)
		if err != nil {
			return err
		}
		s.tools, s.toolsJSON = request.Tools, written
	}
	same := 0
	for same < min(len(s.messages), len(request.Messages)) && s.messages[same].equals(request.Messages[same]) {
		same++
	}
	s.messages = s.messages[:same]
	s.written = s.written[:same]
	for _, message := range request.Messages[same:] {
		written, err := json.Marshal(message)
		if err != nil {
			return err
		}
		s.messages = append(s.messages, message)
		s.written = append(s.written, written)
	}
	return nil
}

func (m wireMessage) equals(other wireMessage) bool {
	return m.Role == other.Role && m.ToolCallID == other.ToolCallID && reflect.DeepEqual(m.Content, other.Content) &&
		m.Reasoning == other.Reasoning && m.ReasoningContent == other.ReasoningContent &&
		slices.EqualFunc(m.ReasoningDetails, other.ReasoningDetails, slices.Equal) &&
		slices.EqualFunc(m.ToolCalls, other.ToolCalls, func(a, b wireCall) bool {
			return a.ID == b.ID && a.Type == b.Type && a.Function == b.Function && slices.Equal(a.Extra, b.Extra)
		})
}
