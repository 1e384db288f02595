package modelservice

import (
	"cmp"
	"context"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/anthropic"
	"gander/backend/model/provider/bedrock"
	"gander/backend/model/provider/completions"
	"gander/backend/model/provider/gemini"
	"gander/backend/model/provider/ollama"
	"gander/backend/model/provider/responses"
	"gander/backend/model/provider/vertex"
	"gander/backend/platform/settings"
)

// endpoint returns a service's endpoint with the given key, else the one in the environment, else the saved one.
func (r *Registry) endpoint(ctx context.Context, service Service, key string) (provider.Endpoint, error) {
	key = cmp.Or(key, environmentKey(service, r.currentSettings()))
	if key == "" {
		saved, err := r.secrets.Get(ctx, keyName(service))
		if err != nil {
			return provider.Endpoint{}, err
		}
		key = saved
	}
	if strings.ContainsFunc(key, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return provider.Endpoint{}, chat.NewProblem("problem.keyCharacters").Offer(chat.RemedyKey)
	}
	needsKey := service.KeyURL != "" && service.Destination != "" && !service.Keyless
	if key == "" && needsKey {
		return provider.Endpoint{}, chat.NewProblem("problem.noKey", "provider", service.Title).Offer(chat.RemedyKey)
	}
	r.secrets.Hide(key)
	return provider.Endpoint{Title: service.Title, BaseURL: service.BaseURL, Key: key, Trusted: service.Keyless}, nil
}

// client returns a client that speaks the service's protocol. An empty key stands for the service's own.
func (r *Registry) client(ctx context.Context, service Service, key string) (provider.Client, error) {
	if service.ID == LocalID {
		return localClient{Registry: r}, nil
	}
	if service.Plan {
		return r.planClient(service), nil
	}
	endpoint, err := r.endpoint(ctx, service, key)
	if err != nil {
		return nil, err
	}
	switch service.Protocol {
	case settings.ProtocolCompletions:
		return completions.New(endpoint, r.http), nil
	case settings.ProtocolResponses:
		return responses.New(endpoint, r.http), nil
	case settings.ProtocolAnthropic:
		return anthropic.New(endpoint, r.http), nil
	case settings.ProtocolGemini:
		return gemini.New(endpoint, r.http), nil
	case settings.ProtocolOllama:
		return ollama.New(endpoint, r.http), nil
	case settings.ProtocolBedrock:
		return bedrock.New(endpoint, r.http), nil
	case settings.ProtocolVertex:
		return vertex.New(endpoint, r.http), nil
	default:
		return nil, chat.NewProblem("problem.protocol", "name", string(service.Protocol)).Offer(chat.RemedySettings)
	}
}
