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

// A task is the span of a task that is at work, with what it has used so far.
type task struct {
	span  trace.Span
	usage chat.Usage
	// calls has the calls' ids in lower case, as they stand in the id of a sub-task.
	calls map[string]*call
}

type call struct {
	chat.Call
	// span is nil until the call runs.
	span trace.Span
}

// startLocked begins a span. parent may be nil.
func (t *Tracer) startLocked(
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
	tracer := t.provider.Tracer("gander")
	_, span := tracer.Start(ctx, operation+" "+subject, trace.WithSpanKind(kind), trace.WithAttributes(more...))
	return span
}

// providerNames holds the names that OpenTelemetry's conventions have for some providers.
var providerNames = map[string]string{
	"bedrock": "aws.bedrock",
	"gemini":  "gcp.gemini",
	"vertex":  "gcp.vertex_ai",
	"azure":   "azure.ai.openai",
	"mistral": "mistral_ai",
	"xai":     "x_ai",
}

func modelAttributes(model chat.Model) []attribute.KeyValue {
	return []attribute.KeyValue{
		providerKey.String(cmp.Or(providerNames[model.Provider], model.Provider)),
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
		// Only a secret that has been read can be hidden.
		_, err = t.Secrets.All(ctx)
	}
	if err != nil {
		wanted.Content = false
		slog.Warn("the keys for tracing were not read", "error", err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.reconfigureLocked(ctx, wanted)
	if t.provider == nil {
		return
	}
	if t.tasks == nil {
		t.tasks = map[string]*task{}
	}
	var parent trace.Span
	name := "Gander"
	if parentTask := t.tasks[summary.Parent]; parentTask != nil {
		name = "sub-task"
		parent = parentTask.span
		if delegating := parentTask.calls[strings.TrimSuffix(summary.ID, summary.Parent)]; delegating != nil {
			parent = delegating.span
		}
	}
	attributes := append(modelAttributes(summary.Model), attribute.String("gen_ai.agent.name", name))
	span := t.startLocked(parent, trace.SpanKindInternal, invokeAgent, name, summary.ID, attributes...)
	t.tasks[summary.ID] = &task{span: span, calls: map[string]*call{}}
}

// Observe is a listener for events. It follows each task's calls, and its end.
func (t *Tracer) Observe(event chat.Event) {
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
		t.callSpanLocked(running, event.ChatID, event.Progress.CallID)
	case entry.Result != nil:
		span := t.callSpanLocked(running, event.ChatID, entry.Result.CallID)
		span.SetAttributes(t.text("gen_ai.tool.call.result", entry.Result.Text)...)
		if entry.Result.Outcome != chat.OutcomeDone {
			fail(span, string(entry.Result.Outcome))
		}
		span.End()
	}
}

// callSpanLocked returns a call's span, and begins it if need be. A call that no model made, such as a recipe's check,
// gets a span that records nothing.
func (t *Tracer) callSpanLocked(running *task, chatID, callID string) trace.Span {
	made := running.calls[strings.ToLower(callID)]
	if made == nil {
		return trace.SpanFromContext(context.Background())
	}
	if made.span == nil {
		name := chat.LegalToolName(made.Tool)
		attributes := append(
			t.text("gen_ai.tool.call.arguments", string(made.Arguments)),
			attribute.String("gen_ai.tool.name", name),
			attribute.String("gen_ai.tool.call.id", made.ID),
			attribute.String("gen_ai.tool.type", "function"),
		)
		made.span = t.startLocked(running.span, trace.SpanKindInternal, "execute_tool", name, chatID, attributes...)
	}
	return made.span
}

// excerpt returns the start of a text, without secrets.
func (t *Tracer) excerpt(text string) string { return chat.Head(t.Secrets.Redact(text), maxTextBytes) }

// text returns an attribute only if the user has asked for the text.
func (t *Tracer) text(key, text string) []attribute.KeyValue {
	if !t.current.Content {
		return nil
	}
	return []attribute.KeyValue{attribute.String(key, t.excerpt(text))}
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
	attributes := append(modelAttributes(request.Model), attribute.String("gander.purpose", string(request.Purpose)))
	span := t.startLocked(parent, trace.SpanKindClient, "chat", request.Model.Name, chatID, attributes...)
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
		span.SetAttributes(attribute.StringSlice("gen_ai.response.finish_reasons", []string{finishReason(reply)}))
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

func finishReason(reply chat.Reply) string {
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
		parts = append(parts, map[string]string{"type": "text", "content": t.excerpt(text)})
	}
	for _, made := range message.Reply.Calls {
		parts = append(parts, map[string]string{
			"type":      "tool_call",
			"id":        made.ID,
			"name":      made.Tool,
			"arguments": t.excerpt(string(made.Arguments)),
		})
	}
	for _, result := range message.Results {
		parts = append(parts, map[string]string{
			"type":     "tool_call_response",
			"id":       result.CallID,
			"response": t.excerpt(result.Text),
		})
	}
	written := map[string]any{"role": strings.TrimSuffix(string(message.Role), "s"), "parts": parts}
	if message.Role == chat.RoleAssistant {
		written["finish_reason"] = finishReason(message.Reply)
	}
	// Encoding strings cannot fail.
	data, _ := json.Marshal([]any{written})
	return attribute.String(key, string(data))
}
