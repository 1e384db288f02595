package api

import (
	"context"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/models"
	"gander/backend/settings"
)

// Models connects model services. Keys go in, and never come out.
type Models struct{ host *host.Host }

// Detect finds the model servers that run on this computer.
func (m Models) Detect(ctx context.Context) []models.Offer { return m.host.Models.Detect(ctx) }

// Connect tests a service, and saves it if it works.
func (m Models) Connect(ctx context.Context, form models.Form) (models.Offer, error) {
	return m.host.Models.Connect(ctx, form)
}

// List asks a service for its models.
func (m Models) List(ctx context.Context, service string) (models.Offer, error) {
	return m.host.Models.List(ctx, service)
}

// Disconnect forgets a service and its key.
func (m Models) Disconnect(service string) error { return m.host.Models.Disconnect(service) }

// Destination returns the host that a model's text is sent to, or "" if it stays on this computer.
func (m Models) Destination(model chat.Model) (string, error) {
	for _, service := range m.host.Models.Services() {
		if service.ID == model.Provider {
			return models.Destination(service, model.Name), nil
		}
	}
	return "", chat.NewProblem("problem.unknownProvider", "provider", model.Provider)
}

// Facts returns what the settings say of a model.
func (m Models) Facts(model chat.Model) settings.ModelFacts { return m.host.Models.Facts(model) }

// Correct saves what the user knows better.
func (m Models) Correct(model chat.Model, facts settings.ModelFacts) error {
	return m.host.Models.Correct(model, facts)
}
