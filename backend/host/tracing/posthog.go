package tracing

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"gander/backend/chat"
	"gander/backend/platform/profile"
)

// postHog makes one usage event of each task's span. It names no chat, and holds no text.
type postHog struct {
	client       *http.Client
	address, key string
	// launch is a random id that stands for the user until Gander quits.
	launch string
}

func newPostHog(client *http.Client, host, key string) postHog {
	return postHog{client: client, address: strings.TrimRight(host, "/") + "/batch/", key: key, launch: chat.NewID()}
}

// usageKeys are the only attributes of a span that go into an event.
var usageKeys = []attribute.Key{providerKey, modelKey, inputKey, outputKey, endKey, callsKey}

type postHogEvent struct {
	Event      string         `json:"event"`
	DistinctID string         `json:"distinct_id"`
	Timestamp  time.Time      `json:"timestamp"`
	Properties map[string]any `json:"properties"`
}

type postHogBatch struct {
	Key    string         `json:"api_key"`
	Events []postHogEvent `json:"batch"`
}

func (p postHog) eventFor(span sdk.ReadOnlySpan) postHogEvent {
	properties := map[string]any{
		"$process_person_profile": false,
		"$geoip_disable":          true,
		"version":                 profile.Version,
		"system":                  runtime.GOOS,
		"seconds":                 span.EndTime().Sub(span.StartTime()).Seconds(),
	}
	for _, pair := range span.Attributes() {
		if slices.Contains(usageKeys, pair.Key) {
			properties[string(pair.Key)] = pair.Value.AsInterface()
		}
	}
	return postHogEvent{Event: "task_ended", DistinctID: p.launch, Timestamp: span.EndTime(), Properties: properties}
}

// ExportSpans implements sdk.SpanExporter.
func (p postHog) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	batch := postHogBatch{Key: p.key}
	for _, span := range spans {
		if !span.Parent().IsValid() && strings.HasPrefix(span.Name(), invokeAgent) {
			batch.Events = append(batch.Events, p.eventFor(span))
		}
	}
	if batch.Events == nil {
		return nil
	}
	body, err := json.Marshal(batch)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := p.client.Do(request)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		err = errors.New("PostHog answered " + response.Status)
	}
	return errors.Join(err, response.Body.Close())
}

// Shutdown implements sdk.SpanExporter.
func (postHog) Shutdown(context.Context) error { return nil }
