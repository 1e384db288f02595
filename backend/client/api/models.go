package api

import (
	"cmp"
	"context"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/model/ledger"
	"gander/backend/model/local"
	"gander/backend/model/modelservice"
	"gander/backend/platform/desktop"
	"gander/backend/platform/settings"
)

// Models connects model services. Keys go in, and never come out.
type Models struct{ host *host.Host }

// Detect finds the model servers that run on this computer.
func (m Models) Detect(ctx context.Context) []modelservice.FoundService {
	return m.host.Models.Detect(ctx)
}

// Connect tests a service, and saves it if it works.
func (m Models) Connect(ctx context.Context, form modelservice.Form) (modelservice.FoundService, error) {
	return m.host.Models.Connect(ctx, form, m.meter())
}

// ConnectAgent tests the command of an outside agent, and saves it if it works. service is empty for a new one.
func (m Models) ConnectAgent(ctx context.Context, service, command string) (modelservice.FoundService, error) {
	return m.host.Agents.Connect(ctx, service, command)
}

// SignIn connects OpenRouter through the browser.
func (m Models) SignIn(ctx context.Context) (modelservice.FoundService, error) {
	return m.host.Models.SignIn(ctx, openInBrowser, m.meter())
}

// SignInToPlan connects the user's ChatGPT plan through the browser, as the last account unless they want another.
func (m Models) SignInToPlan(ctx context.Context, another bool) (modelservice.FoundService, error) {
	return m.host.Models.SignInToPlan(ctx, openInBrowser, another, m.meter())
}

func openInBrowser(_ context.Context, link string) error { return desktop.OpenLink(link) }

func (m Models) meter() modelservice.Meter { return m.host.Meters.New(ledger.Task{}) }

// Choices lists the models that Gander can download.
func (Models) Choices() []local.Download { return local.Choices() }

// Measure gets llama.cpp, and lists the downloadable models with how fast each would be on this computer.
func (m Models) Measure(ctx context.Context) ([]local.Download, error) {
	return m.host.Models.Measure(ctx)
}

// Download fetches one of the downloadable models, and sets it up.
func (m Models) Download(ctx context.Context, name string) (modelservice.FoundService, error) {
	return m.host.Models.Download(ctx, name)
}

// UseFile sets a GGUF file up.
func (m Models) UseFile(ctx context.Context, path string) (modelservice.FoundService, error) {
	return m.host.Models.UseFile(ctx, path)
}

// Pull has Ollama download a model.
func (m Models) Pull(ctx context.Context, service, name string) (modelservice.FoundService, error) {
	return m.host.Models.Pull(ctx, service, name)
}

// SetupProgress says how far a download or sign-in has come.
func (m Models) SetupProgress() modelservice.SetupProgress { return m.host.Models.SetupProgress() }

// Cancel ends a download or sign-in.
func (m Models) Cancel() { m.host.Models.Cancel() }

// List asks a service for its models.
func (m Models) List(ctx context.Context, service string) (modelservice.FoundService, error) {
	return m.host.Models.List(ctx, service)
}

// Disconnect forgets a service and its key.
func (m Models) Disconnect(service string) error { return m.host.Agents.Disconnect(service) }

// Destination returns the host that a model's text is sent to, or "" if it stays on this computer.
func (m Models) Destination(model chat.Model) (string, error) {
	for _, service := range m.host.Models.Services() {
		if service.ID == model.Provider {
			return cmp.Or(m.host.Models.Facts(model).Traits.Relay, service.Destination), nil
		}
	}
	return "", chat.NewProblem("problem.unknownProvider", "provider", model.Provider)
}

// Facts returns what is known of a model.
func (m Models) Facts(model chat.Model) modelservice.Facts { return m.host.Models.Facts(model) }

// Correct saves what the user knows better.
func (m Models) Correct(model chat.Model, own settings.Corrections) error {
	return m.host.Models.Correct(model, own)
}
