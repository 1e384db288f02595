// Package tracing reports tasks, requests and calls as OpenTelemetry spans, if the user has said where to.
package tracing

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"os"
	"sync"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/time/rate"

	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
)

const (
	spansASecond = 100
	spansAtOnce  = 2000
	sendLimit    = 10 * time.Second
	// Gander's end waits so long for the last spans.
	closeLimit = 500 * time.Millisecond
)

// A Tracer does nothing until a task begins with somewhere to report to. No method but Close waits for a collector.
type Tracer struct {
	Settings  *settings.File
	Secrets   *secret.Store
	Transport http.RoundTripper

	mu       sync.Mutex
	current  targets
	provider *sdk.TracerProvider // nil while there is no target
	tasks    map[string]*task    // by chat
}

// client follows no redirect, which would take the keys along.
func (t *Tracer) client() *http.Client {
	return &http.Client{
		Transport:     t.Transport,
		Timeout:       sendLimit,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// follow brings the exporters in line with the settings. The caller holds the lock.
func (t *Tracer) follow(ctx context.Context, wanted targets) {
	if wanted == t.current {
		return
	}
	go shutDown(t.provider)
	t.current, t.provider = wanted, nil
	exporters, err := t.exporters(ctx, wanted)
	if err != nil {
		slog.Warn("tracing was not set up", "error", err)
	}
	if exporters == nil {
		return
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { slog.Info("spans were not sent", "error", err) }))
	service := resource.NewSchemaless(
		attribute.String("service.name", cmp.Or(os.Getenv("OTEL_SERVICE_NAME"), "gander")),
		attribute.String("service.version", profile.Version),
	)
	options := []sdk.TracerProviderOption{
		sdk.WithResource(service),
		sdk.WithSampler(limited{rate.NewLimiter(spansASecond, spansAtOnce)}),
	}
	for _, exporter := range exporters {
		options = append(options, sdk.WithBatcher(exporter)) // which drops what its queue has no room for
	}
	t.provider = sdk.NewTracerProvider(options...)
}

// Close sends what is left, if that takes only a moment.
func (t *Tracer) Close() {
	t.mu.Lock()
	provider := t.provider
	t.provider = nil
	t.mu.Unlock()
	shutDown(provider)
}

func shutDown(provider *sdk.TracerProvider) {
	if provider != nil {
		ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
		defer cancel()
		_ = provider.Shutdown(ctx) // the spans are lost, and nothing else
	}
}

// limited drops the spans beyond a rate, and those inside one that was dropped.
type limited struct{ *rate.Limiter }

// ShouldSample implements sdk.Sampler.
func (l limited) ShouldSample(span sdk.SamplingParameters) sdk.SamplingResult {
	if parent := trace.SpanContextFromContext(
		span.ParentContext,
	); parent.IsValid() && !parent.IsSampled() ||
		!l.Allow() {
		return sdk.SamplingResult{Decision: sdk.Drop}
	}
	return sdk.SamplingResult{Decision: sdk.RecordAndSample}
}

// Description implements sdk.Sampler.
func (limited) Description() string { return "RateLimited" }
