package gate

import (
	"context"
	"encoding/json"

	"gander/backend/chat"
	"gander/backend/extension/tool"
)

// RunForApp passes one call of an app. Besides the result it returns what the app is told, which is not cut short.
func (g Gate) RunForApp(ctx context.Context, call chat.Call) (result chat.Result, raw json.RawMessage) {
	g.toApp = func(output tool.Output) { raw = g.rawResult(output) }
	g.waiting = newWaitList(g.Chat)
	g.judgeReadOnly(ctx, []chat.Call{call})
	result = g.runCall(ctx, g.confirm(ctx, []chat.Call{call}, 0)[0])
	if raw == nil {
		content := []map[string]string{{"type": "text", "text": result.Text}}
		// Text can always be written as JSON.
		raw, _ = json.Marshal(map[string]any{"isError": true, "content": content})
	}
	return result, raw
}

// rawResult returns a server's own result without secrets, or nil if there is none.
func (g Gate) rawResult(output tool.Output) json.RawMessage {
	if redacted := []byte(g.Secrets.Redact(string(output.Raw))); json.Valid(redacted) {
		return redacted
	}
	return nil
}

// saveForApp saves what a result's app is given, and returns the app if that worked.
func (g Gate) saveForApp(callID string, output tool.Output) *chat.App {
	switch {
	case g.toApp != nil:
		// An app's own call opens no further app.
		g.toApp(output)
	case output.App != nil:
		if raw := g.rawResult(output); raw != nil {
			if _, err := g.Chat.Attach(chat.AppFile(callID), raw); err == nil {
				return output.App
			}
		}
	}
	return nil
}
