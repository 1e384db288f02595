package api

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"gander/backend/platform/network"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/platform/settings"
)

// Insight lets the user see inside.
type Insight struct{ host *host.Host }

// Tracing returns where spans go.
func (i Insight) Tracing() (settings.Tracing, error) {
	current, err := i.host.Settings.Read()
	return current.Tracing, err
}

// SetTracing saves that. A secret that is empty stays as it is.
func (i Insight) SetTracing(ctx context.Context, form settings.Tracing, headers, langfuseSecret string) error {
	if slices.ContainsFunc([]string{form.OTLP, form.Langfuse, form.PostHog}, func(address string) bool {
		return address != "" && !network.IsWebAddress(address)
	}) {
		return chat.NewProblem("problem.address")
	}
	for name, value := range map[string]string{form.HeadersName(): headers, form.SecretName(): langfuseSecret} {
		value = strings.TrimSpace(value)
		if value != "" {
			if err := i.host.Secrets.Set(ctx, name, value); err != nil {
				return err
			}
		}
	}
	return i.host.Settings.Apply(settings.TracingKey.Set(form))
}

// SaveReport writes a problem report into the user's Downloads, and returns its path.
func (i Insight) SaveReport(ctx context.Context) (string, error) {
	return host.SaveNew(
		i.host.Profile.Downloads,
		time.Now().Format("Gander report 2006-01-02")+".zip",
		func(file *os.File) error { return i.host.Report(ctx, file) },
	)
}
