package export

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/locale"
)

// A GooseSession is a chat as goose lists it, or with its conversation, as goose exports it.
type GooseSession struct {
	ID            string         `json:"id"`
	WorkingDir    string         `json:"working_dir"`
	Name          string         `json:"name"`
	UserSetName   bool           `json:"user_set_name"`
	CreatedAt     time.Time      `json:"created_at"`
	UpdatedAt     time.Time      `json:"updated_at"`
	ExtensionData struct{}       `json:"extension_data"`
	MessageCount  int            `json:"message_count"`
	Conversation  []GooseMessage `json:"conversation,omitzero"`
}

// A GooseMessage is an entry in the shape that goose, and scripts written for it, read.
type GooseMessage struct {
	ID       string          `json:"id"`
	Role     string          `json:"role"`
	Created  int64           `json:"created"`
	Content  []gooseContent  `json:"content"`
	Metadata gooseVisibility `json:"metadata"`
}

type gooseVisibility struct {
	Agent bool `json:"agentVisible"`
	User  bool `json:"userVisible"`
}

type gooseContent struct {
	Type string  `json:"type"`
	ID   string  `json:"id,omitzero"`
	Text *string `json:"text,omitzero"`
	// Data and MediaType are set for an image.
	Data      []byte `json:"data,omitzero"`
	MediaType string `json:"mimeType,omitzero"`
	// Signature is always there with Thinking, and is empty.
	Thinking  string  `json:"thinking,omitzero"`
	Signature *string `json:"signature,omitzero"`
	// Kind and Message are set for an error.
	Kind       string                    `json:"kind,omitzero"`
	Message    string                    `json:"message,omitzero"`
	ToolCall   gooseSuccess[gooseCall]   `json:"toolCall,omitzero"`
	ToolResult gooseSuccess[gooseResult] `json:"toolResult,omitzero"`
}

type gooseSuccess[T any] struct {
	Status string `json:"status"`
	Value  T      `json:"value"`
}

type gooseCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

type gooseResult struct {
	Content []gooseContent `json:"content"`
	IsError bool           `json:"isError"`
}

// ToGooseSession returns a chat without its messages.
func ToGooseSession(summary chat.Summary) GooseSession {
	return GooseSession{
		ID:          summary.ID,
		WorkingDir:  summary.Folder,
		Name:        summary.Title,
		UserSetName: summary.Named,
		CreatedAt:   summary.Created.UTC(),
		UpdatedAt:   summary.Updated.UTC(),
	}
}

// GooseMessageCount returns how many messages a chat has in goose's format.
func GooseMessageCount(view chat.View) int {
	// Images do not change the count.
	var noFiles embed.FS
	leaveOut := func(string, []byte) ([]byte, bool) { return nil, false }
	return wholeGooseSession(view, noFiles, leaveOut).MessageCount
}

func forGoose(view chat.View, files fs.FS, clean Cleaner) ([]byte, error) {
	return json.MarshalIndent(wholeGooseSession(view, files, clean), "", " ")
}

func wholeGooseSession(view chat.View, files fs.FS, clean Cleaner) GooseSession {
	session := ToGooseSession(view.Summary)
	messages := []GooseMessage{}
	calls := map[string]bool{}
	// written holds the user's messages back until the next reply, so that none stands between a call and its result.
	var written []GooseMessage
	for _, entry := range chat.VisibleEntries(view.Entries) {
		if entry.Prompt+entry.Steer != "" {
			entry.Prompt = entry.Written()
		}
		message := ToGoose(session.ID, entry)
		switch {
		case entry.Prompt != "":
			for _, file := range entry.Files {
				message.Content = append(message.Content, gooseImages(file.Images, files, clean)...)
			}
			written = append(written, message)
			continue
		case entry.Result != nil:
			// Only the results of the model's own calls are exported, and not those of an app or a check.
			if calls[entry.Result.CallID] {
				result := &message.Content[0].ToolResult.Value
				result.Content = append(result.Content, gooseImages(entry.Result.Images, files, clean)...)
				messages = append(messages, message)
			}
			continue
		case entry.Reply != nil:
			for _, call := range entry.Reply.Calls {
				calls[call.ID] = true
			}
		case entry.Compaction != nil:
			message.Metadata.User = false
			message.Content = []gooseContent{gooseText(cmp.Or(entry.Compaction.Told, "(The chat begins afresh here.)"))}
		}
		if message.Content == nil {
			continue
		}
		messages = append(messages, written...)
		written = nil
		if entry.Compaction != nil {
			for i := range messages {
				messages[i].Metadata.Agent = false
			}
		}
		messages = append(messages, message)
	}
	session.Conversation = slices.Concat(messages, written)
	session.MessageCount = len(session.Conversation)
	return session
}

func gooseText(text string) gooseContent { return gooseContent{Type: "text", Text: &text} }

func gooseImages(images []chat.Image, files fs.FS, clean Cleaner) (content []gooseContent) {
	for _, image := range images {
		data, err := fs.ReadFile(files, image.File)
		if data, ok := clean(image.File, data); ok && err == nil {
			content = append(content, gooseContent{Type: "image", Data: data, MediaType: image.MediaType})
		}
	}
	return content
}

// ToGoose returns an entry as one of goose's messages. It leaves Content nil for an entry that is no message.
func ToGoose(chatID string, entry chat.Entry) GooseMessage {
	message := GooseMessage{
		ID:       fmt.Sprintf("%s_%d", chatID, entry.Seq),
		Role:     "user",
		Created:  entry.Time.Unix(),
		Metadata: gooseVisibility{Agent: true, User: true},
	}
	add := func(content gooseContent) { message.Content = append(message.Content, content) }
	switch {
	case entry.Prompt != "":
		add(gooseText(entry.Prompt))
	case entry.Result != nil:
		result := gooseResult{
			Content: []gooseContent{gooseText(entry.Result.Text)},
			IsError: entry.Result.Outcome != chat.OutcomeDone,
		}
		add(
			gooseContent{
				Type:       "toolResponse",
				ID:         entry.Result.CallID,
				ToolResult: gooseSuccess[gooseResult]{Status: "success", Value: result},
			},
		)
	case entry.End != nil && entry.End.Problem != nil:
		message.Role = "assistant"
		message.Metadata.Agent = false
		add(gooseContent{Type: "error", Kind: errorKind(entry.End.Problem), Message: locale.Explain(entry.End.Problem)})
	case entry.Reply != nil:
		message.Role = "assistant"
		if entry.Reply.Reasoning != "" {
			add(gooseContent{Type: "thinking", Thinking: entry.Reply.Reasoning, Signature: new("")})
		}
		if entry.Reply.Text != "" {
			add(gooseText(entry.Reply.Text))
		}
		for _, call := range entry.Reply.Calls {
			request := gooseCall{Name: call.Tool, Arguments: call.Arguments}
			add(
				gooseContent{
					Type:     "toolRequest",
					ID:       call.ID,
					ToolCall: gooseSuccess[gooseCall]{Status: "success", Value: request},
				},
			)
		}
	}
	return message
}

func errorKind(problem *chat.Problem) string {
	switch problem.Phrase.Key {
	case "problem.key", "problem.noKey":
		return "authentication"
	case "problem.tooLong", "problem.toolsTooLong":
		return "contextLengthExceeded"
	case "problem.credit", "problem.creditLow":
		return "creditsExhausted"
	default:
		return "other"
	}
}
