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

// targets is the settings with the usual variables on top.
type targets struct {
	settings.Tracing
	traces, headers, langfuseSecret string
}

func (t *Tracer) targets(ctx context.Context) (all targets, err error) {
	current, _ := t.Settings.Read() // then it names none
	all.Tracing = current.Tracing
	if strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return targets{}, nil
	}
	all.Content = all.Content ||
		strings.EqualFold(os.Getenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"), "true")
	if base := os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT"); base+os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") != "" {
		all.traces = cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), tracesAt(base))
		all.headers = os.Getenv("OTEL_EXPORTER_OTLP_HEADERS")
	} else if all.OTLP != "" {
		all.traces = tracesAt(all.OTLP)
		all.headers, err = t.Secrets.Get(ctx, all.HeadersName())
	}
	if os.Getenv("OTEL_TRACES_EXPORTER") == "none" {
		all.traces = ""
	}
	if public, secret := os.Getenv(
		"LANGFUSE_PUBLIC_KEY",
	), os.Getenv(
		"LANGFUSE_SECRET_KEY",
	); public != "" &&
		secret != "" {
		all.Langfuse = cmp.Or(os.Getenv("LANGFUSE_URL"), "http://localhost:3000")
		all.LangfuseKey = public
		all.langfuseSecret = secret
	} else if all.Langfuse != "" &&
		err == nil {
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
	if to.traces != "" {
		headers := map[string]string{}
		for pair := range strings.SplitSeq(to.headers, ",") {
			if name, value, ok := strings.Cut(pair, "="); ok {
				plain, _ := url.PathUnescape(value) // then it was not escaped
				headers[strings.TrimSpace(name)] = strings.TrimSpace(cmp.Or(plain, value))
				t.Secrets.Hide(headers[strings.TrimSpace(name)])
			}
		}
		add(to.traces, headers)
	}
	if to.Langfuse != "" {
		t.Secrets.Hide(to.langfuseSecret)
		add(tracesAt(strings.TrimRight(to.Langfuse, "/")+"/api/public/otel"), map[string]string{
			"Authorization": "Basic " + base64.StdEncoding.EncodeToString(
				[]byte(to.LangfuseKey+":"+to.langfuseSecret),
			),
			"x-langfuse-ingestion-version": "4",
		})
	}
	if to.PostHog != "" && to.PostHogKey != "" {
		exporters = append(exporters, newPostHog(t.client(), to.PostHog, to.PostHogKey))
	}
	return exporters, failures
}
