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
	// Spans beyond this rate and this burst are dropped.
	spansPerSecond = 100
	spanBurst      = 2000

	sendTimeout = 10 * time.Second
	// Quitting waits so long for the last spans.
	closeTimeout = 500 * time.Millisecond
)

// A Tracer makes the spans and sends them. It does nothing until a task begins with somewhere to report to.
// No method but Close waits for a collector.
type Tracer struct {
	Settings  *settings.File
	Secrets   *secret.Store
	Transport http.RoundTripper

	mu      sync.Mutex
	current targets
	// provider is nil while there is no target.
	provider *sdk.TracerProvider
	// tasks holds the tasks that are at work, by chat.
	tasks map[string]*task
}

// client returns a client that follows no redirect, which would take the keys along.
func (t *Tracer) client() *http.Client {
	return &http.Client{
		Transport:     t.Transport,
		Timeout:       sendTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// reconfigureLocked brings the exporters in line with the settings.
func (t *Tracer) reconfigureLocked(ctx context.Context, wanted targets) {
	if wanted == t.current {
		return
	}
	go shutDown(t.provider)
	t.current = wanted
	t.provider = nil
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
		sdk.WithSampler(rateSampler{rate.NewLimiter(spansPerSecond, spanBurst)}),
	}
	for _, exporter := range exporters {
		// A batcher drops the spans that its queue has no room for.
		options = append(options, sdk.WithBatcher(exporter))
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
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		// If this fails, only the last spans are lost.
		_ = provider.Shutdown(ctx)
	}
}

// A rateSampler drops the spans beyond a rate, and those inside one that was dropped.
type rateSampler struct{ *rate.Limiter }

// ShouldSample implements sdk.Sampler.
func (s rateSampler) ShouldSample(span sdk.SamplingParameters) sdk.SamplingResult {
	parent := trace.SpanContextFromContext(span.ParentContext)
	parentDropped := parent.IsValid() && !parent.IsSampled()
	if parentDropped || !s.Allow() {
		return sdk.SamplingResult{Decision: sdk.Drop}
	}
	return sdk.SamplingResult{Decision: sdk.RecordAndSample}
}

// Description implements sdk.Sampler.
func (rateSampler) Description() string { return "RateLimited" }
