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

	"go.opentelemetry.io/otel/attribute"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"gander/backend/chat"
	"gander/backend/platform/profile"
)

// postHog makes one usage event of each task's span. It names no chat, and holds no text.
type postHog struct {
	client       *http.Client
	address, key string
	launch       string // stands for the user, until Gander quits
}

func newPostHog(client *http.Client, host, key string) postHog {
	return postHog{client, strings.TrimRight(host, "/") + "/batch/", key, chat.NewID()}
}

// ExportSpans implements sdk.SpanExporter.
func (p postHog) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	var batch []map[string]any
	for _, span := range spans {
		if span.Parent().IsValid() || !strings.HasPrefix(span.Name(), invokeAgent) {
			continue
		}
		properties := map[string]any{
			"$process_person_profile": false,
			"$geoip_disable":          true,
			"version":                 profile.Version,
			"system":                  runtime.GOOS,
			"seconds":                 span.EndTime().Sub(span.StartTime()).Seconds(),
		}
		for _, pair := range span.Attributes() {
			if slices.Contains(
				[]attribute.Key{providerKey, modelKey, inputKey, outputKey, endKey, callsKey},
				pair.Key,
			) {
				properties[string(pair.Key)] = pair.Value.AsInterface()
			}
		}
		batch = append(
			batch,
			map[string]any{
				"event":       "task_ended",
				"distinct_id": p.launch,
				"timestamp":   span.EndTime(),
				"properties":  properties,
			},
		)
	}
	if batch == nil {
		return nil
	}
	body, _ := json.Marshal(map[string]any{"api_key": p.key, "batch": batch}) // it is text and numbers
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := p.client.Do(request)
	if err != nil {
		return err
	} else if response.StatusCode != http.StatusOK {
		err = errors.New("PostHog answered " + response.Status)
	}
	return errors.Join(err, response.Body.Close())
}

// Shutdown implements sdk.SpanExporter.
func (postHog) Shutdown(context.Context) error { return nil }
