package tracing

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

const (
	invokeAgent = "invoke_agent"

	providerKey attribute.Key = "gen_ai.provider.name"
	modelKey    attribute.Key = "gen_ai.request.model"
	inputKey    attribute.Key = "gen_ai.usage.input_tokens"
	outputKey   attribute.Key = "gen_ai.usage.output_tokens"
	endKey      attribute.Key = "gander.end"
	callsKey    attribute.Key = "gander.calls"

	maxTextBytes = 16 << 10
)

type task struct {
	span  trace.Span
	usage chat.Usage
	calls map[string]*call // by their ids in lower case, as a sub-task's has them
}

type call struct {
	chat.Call
	span trace.Span // nil until it runs
}

// start needs the lock. parent may be nil.
func (t *Tracer) start(
	parent trace.Span,
	kind trace.SpanKind,
	operation, subject, chatID string,
	more ...attribute.KeyValue,
) trace.Span {
	more = append(
		more,
		attribute.String("gen_ai.operation.name", operation),
		attribute.String("gen_ai.conversation.id", chatID),
		attribute.String("session.id", chatID),
	)
	ctx := trace.ContextWithSpan(context.Background(), parent)
	_, span := t.provider.Tracer("gander").
		Start(ctx, operation+" "+subject, trace.WithSpanKind(kind), trace.WithAttributes(more...))
	return span
}

func about(model chat.Model) []attribute.KeyValue {
	named := map[string]string{
		"bedrock": "aws.bedrock",
		"gemini":  "gcp.gemini",
		"vertex":  "gcp.vertex_ai",
		"azure":   "azure.ai.openai",
		"mistral": "mistral_ai",
		"xai":     "x_ai",
	}
	return []attribute.KeyValue{
		providerKey.String(cmp.Or(named[model.Provider], model.Provider)),
		modelKey.String(model.Name),
	}
}

func fail(span trace.Span, kind string) {
	span.SetAttributes(attribute.String("error.type", kind))
	span.SetStatus(codes.Error, kind)
}

// Begin opens the span of a task. A sub-task's lies inside that of the call which began it.
func (t *Tracer) Begin(ctx context.Context, summary chat.Summary) {
	wanted, err := t.targets(ctx)
	if wanted.Content && err == nil {
		_, err = t.Secrets.All(ctx) // only one that has been read can be hidden
	}
	if err != nil {
		wanted.Content = false
		slog.Warn("the keys for tracing were not read", "error", err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.follow(ctx, wanted)
	if t.provider == nil {
		return
	} else if t.tasks == nil {
		t.tasks = map[string]*task{}
	}
	var parent trace.Span
	name := "Gander"
	if lead := t.tasks[summary.Parent]; lead != nil {
		name = "sub-task"
		parent = cmp.Or(lead.calls[strings.TrimSuffix(summary.ID, summary.Parent)], &call{span: lead.span}).span
	}
	span := t.start(
		parent,
		trace.SpanKindInternal,
		invokeAgent,
		name,
		summary.ID,
		append(about(summary.Model), attribute.String("gen_ai.agent.name", name))...)
	t.tasks[summary.ID] = &task{span: span, calls: map[string]*call{}}
}

// Take follows a task's calls, and its end.
func (t *Tracer) Take(event chat.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	running := t.tasks[event.ChatID]
	entry := cmp.Or(event.Entry, &chat.Entry{})
	switch {
	case running == nil:
	case entry.End != nil:
		running.span.SetAttributes(
			inputKey.Int(running.usage.Input),
			outputKey.Int(running.usage.Output),
			callsKey.Int(len(running.calls)),
			endKey.String(string(entry.End.Reason)),
		)
		if entry.End.Reason == chat.ReasonFailed {
			fail(running.span, entry.End.Problem.Phrase.Key)
		}
		running.span.End()
		delete(t.tasks, event.ChatID)
	case t.provider == nil:
	case entry.Reply != nil:
		running.usage = running.usage.Plus(entry.Reply.Usage)
		for _, made := range entry.Reply.Calls {
			running.calls[strings.ToLower(made.ID)] = &call{Call: made}
		}
	case event.Progress != nil:
		t.spanOf(running, event.ChatID, event.Progress.CallID)
	case entry.Result != nil:
		span := t.spanOf(running, event.ChatID, entry.Result.CallID)
		span.SetAttributes(t.text("gen_ai.tool.call.result", entry.Result.Text)...)
		if entry.Result.Outcome != chat.OutcomeDone {
			fail(span, string(entry.Result.Outcome))
		}
		span.End()
	}
}

// spanOf begins a call's span, unless it has begun. One that no model made, such as a recipe's check, has none.
func (t *Tracer) spanOf(running *task, chatID, callID string) trace.Span {
	made := running.calls[strings.ToLower(callID)]
	if made == nil {
		return trace.SpanFromContext(context.Background())
	} else if made.span == nil {
		name := chat.LegalToolName(made.Tool)
		made.span = t.start(
			running.span,
			trace.SpanKindInternal,
			"execute_tool",
			name,
			chatID,
			append(
				t.text("gen_ai.tool.call.arguments", string(made.Arguments)),
				attribute.String(
					"gen_ai.tool.name",
					name,
				),
				attribute.String("gen_ai.tool.call.id", made.ID),
				attribute.String("gen_ai.tool.type", "function"),
			)...)
	}
	return made.span
}

func (t *Tracer) cut(text string) string { return chat.Head(t.Secrets.Redact(text), maxTextBytes) }

// text returns an attribute only if the user has asked for the text.
func (t *Tracer) text(key, text string) []attribute.KeyValue {
	if !t.current.Content {
		return nil
	}
	return []attribute.KeyValue{attribute.String(key, t.cut(text))}
}

// Request makes a span of one request to a model.
func (t *Tracer) Request(chatID string, request provider.Request, send func() (chat.Reply, error)) (chat.Reply, error) {
	t.mu.Lock()
	if t.provider == nil {
		t.mu.Unlock()
		return send()
	}
	parent := cmp.Or(t.tasks[chatID], &task{}).span
	content := t.current.Content
	span := t.start(
		parent,
		trace.SpanKindClient,
		"chat",
		request.Model.Name,
		chatID,
		append(about(request.Model), attribute.String("gander.purpose", string(request.Purpose)))...)
	t.mu.Unlock()
	defer span.End()

	reply, err := send()
	span.SetAttributes(
		inputKey.Int(reply.Usage.Input),
		outputKey.Int(reply.Usage.Output),
		attribute.Int("gen_ai.usage.cache_read.input_tokens", reply.Usage.Cached),
	)
	if err != nil {
		fail(span, chat.AsProblem(err).Phrase.Key)
	} else {
		span.SetAttributes(attribute.StringSlice("gen_ai.response.finish_reasons", []string{finishOf(reply)}))
	}
	// The earlier messages are in the earlier spans.
	if content && len(request.Messages) > 0 {
		span.SetAttributes(
			t.messages("gen_ai.input.messages", request.Messages[len(request.Messages)-1]),
			t.messages("gen_ai.output.messages", chat.Message{Role: chat.RoleAssistant, Reply: reply}),
		)
	}
	return reply, err
}

func finishOf(reply chat.Reply) string {
	switch {
	case reply.Truncated:
		return "length"
	case reply.Calls != nil:
		return "tool_call"
	default:
		return "stop"
	}
}

func (t *Tracer) messages(key string, message chat.Message) attribute.KeyValue {
	parts := []map[string]string{}
	if text := message.Text + message.Reply.Text; text != "" {
		parts = append(parts, map[string]string{"type": "text", "content": t.cut(text)})
	}
	for _, made := range message.Reply.Calls {
		parts = append(
			parts,
			map[string]string{
				"type":      "tool_call",
				"id":        made.ID,
				"name":      made.Tool,
				"arguments": t.cut(string(made.Arguments)),
			},
		)
	}
	for _, result := range message.Results {
		parts = append(
			parts,
			map[string]string{"type": "tool_call_response", "id": result.CallID, "response": t.cut(result.Text)},
		)
	}
	written := map[string]any{"role": strings.TrimSuffix(string(message.Role), "s"), "parts": parts}
	if message.Role == chat.RoleAssistant {
		written["finish_reason"] = finishOf(message.Reply)
	}
	data, _ := json.Marshal([]any{written}) // it is text
	return attribute.String(key, string(data))
}
