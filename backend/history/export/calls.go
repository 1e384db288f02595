package export

import (
	"bytes"
	"encoding/json"

	"gander/backend/chat"
)

// A callLine is one tool call, with what led to it and what came of it.
type callLine struct {
	Model chat.Model `json:"model"`
	// Request is the user's latest message, and Text what the model wrote along with the call.
	Request   string          `json:"request"`
	Text      string          `json:"text"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Flaw      chat.Flaw       `json:"flaw,omitzero"`
	Outcome   chat.Outcome    `json:"outcome,omitzero"`
	Result    string          `json:"result"`
}

func callLines(entries []chat.Entry) ([]byte, error) {
	var lines []*callLine
	byID := map[string]*callLine{}
	request := ""
	for _, entry := range chat.VisibleEntries(entries) {
		switch {
		case entry.Prompt+entry.Steer != "":
			request = entry.Prompt + entry.Steer
		case entry.Reply != nil:
			for _, call := range entry.Reply.Calls {
				byID[call.ID] = &callLine{
					Model:     entry.Reply.Model,
					Request:   request,
					Text:      entry.Reply.Text,
					Tool:      call.Tool,
					Arguments: call.Arguments,
					Flaw:      call.Flaw,
				}
				lines = append(lines, byID[call.ID])
			}
		case entry.Result != nil && byID[entry.Result.CallID] != nil:
			line := byID[entry.Result.CallID]
			line.Outcome = entry.Result.Outcome
			line.Result = entry.Result.Text
		}
	}
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			return nil, err
		}
	}
	return file.Bytes(), nil
}
