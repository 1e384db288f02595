package api

import (
	"context"
	"os"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/host/userfile"
	"gander/backend/platform/network"
	"gander/backend/platform/settings"
)

// Diagnostics sets up tracing, and writes problem reports.
type Diagnostics struct{ host *host.Host }

// Tracing returns where spans go.
func (d Diagnostics) Tracing() (settings.Tracing, error) {
	current, err := d.host.Settings.Read()
	return current.Tracing, err
}

// SetTracing saves where spans go. A secret that is empty stays as it is.
func (d Diagnostics) SetTracing(ctx context.Context, form settings.Tracing, headers, langfuseSecret string) error {
	for _, address := range []string{form.OTLP, form.Langfuse, form.PostHog} {
		if address != "" && !network.IsWebAddress(address) {
			return chat.NewProblem("problem.address")
		}
	}
	for name, value := range map[string]string{form.HeadersName(): headers, form.SecretName(): langfuseSecret} {
		value = strings.TrimSpace(value)
		if value != "" {
			if err := d.host.Secrets.Set(ctx, name, value); err != nil {
				return err
			}
		}
	}
	return d.host.Settings.Apply(settings.TracingKey.Set(form))
}

// SaveReport writes a problem report into the user's Downloads, and returns its path.
func (d Diagnostics) SaveReport(ctx context.Context) (string, error) {
	return userfile.SaveNew(
		d.host.Profile.Downloads,
		time.Now().Format("Gander report 2006-01-02")+".zip",
		func(file *os.File) error { return d.host.Report.Write(ctx, file) },
	)
}
