package modelservice

import (
	"context"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/wire"
	"gander/backend/platform/oauth"
)

// SignIn gets a key from OpenRouter through the user's browser, and connects with it.
func (r *Registry) SignIn(ctx context.Context, visit oauth.Visit, meter Meter) (FoundService, error) {
	return r.runJob(ctx, func(ctx context.Context) (FoundService, error) {
		r.beginStage(StageSignIn)
		service, err := r.service("openrouter")
		if err != nil {
			return FoundService{}, err
		}
		failed := chat.NewProblem("problem.modelSignIn", "provider", service.Title)
		site := strings.TrimSuffix(strings.TrimSuffix(service.BaseURL, "/v1"), "/api")
		code, verifier, err := oauth.CodeFor(ctx, site+"/auth", visit)
		if err != nil {
			return FoundService{}, failed.Because(err)
		}
		var issued struct{ Key string }
		exchange := map[string]string{"code": code, "code_verifier": verifier, "code_challenge_method": "S256"}
		link := wire.New(provider.Endpoint{Title: service.Title, BaseURL: service.BaseURL}, r.http)
		if err := link.Fetch(ctx, service.BaseURL+"/auth/keys", exchange, &issued); err != nil {
			failed.Detail = chat.AsProblem(err).Detail
			return FoundService{}, failed
		}
		if issued.Key == "" {
			return FoundService{}, failed
		}
		return r.Connect(ctx, Form{Service: service.ID, Key: issued.Key}, meter)
	})
}
