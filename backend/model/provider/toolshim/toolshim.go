// Package toolshim gives tools to a model that cannot call them: they are described
// in the prompt, the history is rewritten as text, and calls are read from the reply.
package toolshim

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/model/arguments"
	"gander/backend/model/provider"
)

var (
	//go:embed tools.md
	toolsPrompt string
	//go:embed interpreter.md
	interpreterPrompt string
)

// callFormat is a call as the model is asked to write it.
const callFormat = "\n<tool_call>\n{\"name\": %q, \"arguments\": %s}\n</tool_call>"

// answerSchema is the schema of the interpreter's answer, with a place for the names of the tools.
const answerSchema = `{"type":"object","required":["calls"],"properties":{"calls":{"type":"array","items":` +
	`{"type":"object","required":["name","arguments"],` +
	`"properties":{"name":{"enum":%s},"arguments":{"type":"object"}}}}}}`

// afterResults follows the results. Without it, a small model goes on in the form of the results, or calls again.
const afterResults = "If that has done the task, answer the user now, in plain words and with no tags."

// spareTokens leaves room for an interpreter that cannot be kept from thinking.
const spareTokens = 2000

// A Shim is a [provider.Provider] around one that is sent no tools.
type Shim struct {
	Inner provider.Provider
	// Interpret asks a model for JSON that fits the request's schema.
	Interpret func(context.Context, provider.Request) (chat.Reply, error)
}

// Reply implements [provider.Provider].
func (s Shim) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	tools := request.Tools
	request.Tools = nil
	request.Messages = AsText(request.Messages)
	if len(tools) == 0 {
		return s.Inner.Reply(ctx, request, show)
	}
	request.System += "\n\n" + toolsPrompt + describe(tools)
	reply, err := s.Inner.Reply(ctx, request, withoutCalls(show))

	found := parse(reply.Text, tools, reply.Truncated || err != nil)
	reply.Text = found.text
	if err != nil {
		return reply, err
	}
	reply.Calls = found.calls
	if found.garbled != "" {
		calls, err := s.interpret(ctx, found.garbled, tools)
		if err != nil || len(calls) == 0 {
			slog.Debug("a call was not interpreted, so the model is asked to write it again", "error", err)
			calls = []chat.Call{flawedCall(found.garbled, chat.FlawMalformed)}
		}
		reply.Calls = append(reply.Calls, calls...)
	}
	if ctx.Err() != nil {
		reply.Calls = nil
	}
	return reply, ctx.Err()
}

func describe(tools []provider.Tool) string {
	var lines []string
	for _, tool := range tools {
		lines = append(lines, fmt.Sprintf("- %s: %s\n  %s", tool.Name, tool.Description, tool.Schema))
	}
	return strings.Join(lines, "\n")
}

// AsText writes calls as the model is asked to, and results as messages of the user.
func AsText(messages []chat.Message) []chat.Message {
	rewritten := make([]chat.Message, len(messages))
	for i, message := range messages {
		for _, call := range message.Reply.Calls {
			message.Reply.Text += fmt.Sprintf(callFormat, call.Tool, call.Arguments)
		}
		for _, result := range message.Results {
			// The tag is escaped, or a file could end its own result, and go on in the user's voice.
			text := strings.ReplaceAll(result.Text, "</tool_result", `<\/tool_result`)
			text += strings.Repeat("\n"+provider.ImageLeftOut, len(result.Images))
			message.Role = chat.RoleUser
			message.Text += "<tool_result>\n" + text + "\n</tool_result>\n"
		}
		if message.Results != nil {
			message.Text += afterResults
		}
		message.Reply.Text = strings.TrimSpace(message.Reply.Text)
		message.Reply.Calls = nil
		message.Results = nil
		rewritten[i] = message
	}
	return rewritten
}

// interpret asks the interpreter for the calls that a garbled text means, and refuses an answer that changes them.
func (s Shim) interpret(ctx context.Context, garbled string, tools []provider.Tool) ([]chat.Call, error) {
	garbled = writtenCalls(garbled)
	// Shown other tools, a small model adds calls to them.
	isUnmentioned := func(tool provider.Tool) bool { return !mentions(garbled, tool.Name) }
	tools = slices.DeleteFunc(slices.Clone(tools), isUnmentioned)
	if len(tools) == 0 {
		return nil, errors.New("the call names no tool")
	}
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	// Encoding strings cannot fail.
	listed, _ := json.Marshal(names)
	reply, err := s.Interpret(ctx, provider.Request{
		Purpose:  chat.PurposeInterpreter,
		System:   interpreterPrompt,
		Messages: interpreterMessages(garbled, tools),
		// The interpreter only copies, so chance has no use, and an answer much longer than the call has run astray.
		Temperature: new(0.0),
		MaxTokens:   spareTokens + len(garbled),
		Schema:      fmt.Appendf(nil, answerSchema, listed),
	})
	if err != nil {
		return nil, err
	}
	calls := answeredCalls(reply.Text)
	for i, call := range calls {
		if at := slices.Index(names, call.Tool); at >= 0 {
			calls[i].Arguments = arguments.Fit(tools[at].Schema, call.Arguments)
		}
	}
	if !isFaithful(garbled, calls) {
		return nil, errors.New("the interpreter's calls are not those that were written")
	}
	return calls, nil
}

// interpreterMessages returns an example and then the question. It gives only the names of arguments, since a small
// model copies a schema into its answer.
func interpreterMessages(garbled string, tools []provider.Tool) []chat.Message {
	var question strings.Builder
	for _, tool := range tools {
		var names []string
		for _, name := range gjson.GetBytes(tool.Schema, "properties.@keys").Array() {
			names = append(names, name.Str)
		}
		fmt.Fprintf(&question, "Tool: %s(%s)\n", tool.Name, strings.Join(names, ", "))
	}
	return []chat.Message{
		{Role: chat.RoleUser, Text: "Tool: weather(city, days)\nReply: <tool_call>weather(city='Oslo')</tool_call>"},
		{
			Role:  chat.RoleAssistant,
			Reply: chat.Reply{Text: `{"calls":[{"name":"weather","arguments":{"city":"Oslo"}}]}`},
		},
		{Role: chat.RoleUser, Text: question.String() + "Reply: " + garbled},
	}
}

func answeredCalls(text string) []chat.Call {
	var answer struct{ Calls json.RawMessage }
	if json.Unmarshal([]byte(text), &answer) != nil {
		return nil
	}
	return callsIn(answer.Calls)
}
