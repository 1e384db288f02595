package tracing

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/url"
	"os"
	"strings"

	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"gander/backend/platform/settings"
)

// targets says where spans go: the settings, with the usual environment variables on top.
type targets struct {
	settings.Tracing
	// otlpAddress is the full address for traces, and otlpHeaders is a list such as "name=value,name=value".
	otlpAddress    string
	otlpHeaders    string
	langfuseSecret string
}

func (t *Tracer) targets(ctx context.Context) (all targets, err error) {
	// Settings that cannot be read name no target.
	current, _ := t.Settings.Read()
	all.Tracing = current.Tracing
	if strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return targets{}, nil
	}
	all.Content = all.Content ||
		strings.EqualFold(os.Getenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"), "true")
	base := os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")
	exact := os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
	if base != "" || exact != "" {
		all.otlpAddress = cmp.Or(exact, tracesAt(base))
		all.otlpHeaders = os.Getenv("OTEL_EXPORTER_OTLP_HEADERS")
	} else if all.OTLP != "" {
		all.otlpAddress = tracesAt(all.OTLP)
		all.otlpHeaders, err = t.Secrets.Get(ctx, all.HeadersName())
	}
	if os.Getenv("OTEL_TRACES_EXPORTER") == "none" {
		all.otlpAddress = ""
	}
	public := os.Getenv("LANGFUSE_PUBLIC_KEY")
	secret := os.Getenv("LANGFUSE_SECRET_KEY")
	if public != "" && secret != "" {
		all.Langfuse = cmp.Or(os.Getenv("LANGFUSE_URL"), "http://localhost:3000")
		all.LangfuseKey = public
		all.langfuseSecret = secret
	} else if all.Langfuse != "" && err == nil {
		all.langfuseSecret, err = t.Secrets.Get(ctx, all.SecretName())
	}
	return all, err
}

func tracesAt(base string) string {
	return strings.TrimSuffix(strings.TrimRight(base, "/"), "/v1/traces") + "/v1/traces"
}

func (t *Tracer) exporters(ctx context.Context, to targets) (exporters []sdk.SpanExporter, failures error) {
	// The headers are always given, or the library would send those of the variables to Langfuse too.
	add := func(address string, headers map[string]string) {
		exporter, err := otlptracehttp.New(
			ctx,
			otlptracehttp.WithEndpointURL(address),
			otlptracehttp.WithHeaders(headers),
			otlptracehttp.WithHTTPClient(t.client()),
			otlptracehttp.WithRetry(otlptracehttp.RetryConfig{}),
		)
		failures = errors.Join(failures, err)
		if err == nil {
			exporters = append(exporters, exporter)
		}
	}
	if to.otlpAddress != "" {
		headers := parseHeaders(to.otlpHeaders)
		for _, value := range headers {
			t.Secrets.Hide(value)
		}
		add(to.otlpAddress, headers)
	}
	if to.Langfuse != "" {
		t.Secrets.Hide(to.langfuseSecret)
		login := base64.StdEncoding.EncodeToString([]byte(to.LangfuseKey + ":" + to.langfuseSecret))
		add(tracesAt(strings.TrimRight(to.Langfuse, "/")+"/api/public/otel"), map[string]string{
			"Authorization":                "Basic " + login,
			"x-langfuse-ingestion-version": "4",
		})
	}
	if to.PostHog != "" && to.PostHogKey != "" {
		exporters = append(exporters, newPostHog(t.client(), to.PostHog, to.PostHogKey))
	}
	return exporters, failures
}

// parseHeaders reads a list such as "name=value,name=value", whose values may be escaped as in an address.
func parseHeaders(list string) map[string]string {
	headers := map[string]string{}
	for pair := range strings.SplitSeq(list, ",") {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			continue
		}
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return headers
}
