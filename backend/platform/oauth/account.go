// Package oauth signs the user in to an extension's or a model's service, and keeps them signed in.
package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"gander/backend/platform/secret"
)

// requestTimeout bounds each request to a sign-in service.
const requestTimeout = 20 * time.Second

// An Account is the user's sign-in at one server. It keeps nothing in memory,
// so every connection and every process sees the same tokens.
type Account struct {
	Secrets *secret.Store
	// Name is the secret that holds the sign-in.
	Name   string
	HTTP   *http.Client
	Client Client
}

// A Client is who Gander is to the service. With neither ID nor MetadataURL, it registers itself.
type Client struct {
	ID, Secret string
	// MetadataURL is a client ID metadata document, for the services that take one.
	MetadataURL string
	// Port is the one that the service expects the browser to come back to, or 0 for any.
	Port   int
	Scopes []string
}

// A grant is what is saved. Token is nil once the service has withdrawn it; the registration stays.
type grant struct {
	Config oauth2.Config
	Token  *oauth2.Token
	// Resource is set for a service that wants each renewal to say what the token is for.
	Resource  string `json:",omitzero"`
	RevokeURL string `json:",omitzero"`
}

// refresh trades the refresh token for new tokens.
func (g grant) refresh(ctx context.Context) (*oauth2.Token, error) {
	if g.Resource == "" {
		return g.Config.TokenSource(ctx, &oauth2.Token{RefreshToken: g.Token.RefreshToken}).Token()
	}
	// The library's usual renewal takes no further parameter, and this request takes any.
	request := clientcredentials.Config{
		ClientID:  g.Config.ClientID,
		TokenURL:  g.Config.Endpoint.TokenURL,
		AuthStyle: g.Config.Endpoint.AuthStyle,
		EndpointParams: url.Values{
			"grant_type":    {"refresh_token"},
			"refresh_token": {g.Token.RefreshToken},
			"resource":      {g.Resource},
		},
	}
	return request.Token(ctx)
}

// Token returns the token to send, renewed if need be and allowed. It is nil if the user is not signed in.
func (a *Account) Token(ctx context.Context, mayRenew bool) (*oauth2.Token, error) {
	saved, err := a.load(ctx)
	if err != nil || saved.Token == nil || saved.Token.Valid() || !mayRenew {
		return saved.Token, err
	}
	return a.Renew(ctx, saved.Token.AccessToken)
}

// Renew replaces an access token that has run out or been refused, and returns
// nil if only a new sign-in can. The renewal goes on if the caller leaves, because its answer must be saved.
func (a *Account) Renew(ctx context.Context, expired string) (*oauth2.Token, error) {
	var token *oauth2.Token
	done := make(chan error, 1)
	go func() {
		var err error
		token, err = a.renewLocked(context.WithoutCancel(ctx), expired)
		done <- err
	}()
	select {
	case err := <-done:
		return token, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// renewLocked renews under a lock between processes, since a refresh token may work just once.
func (a *Account) renewLocked(ctx context.Context, expired string) (*oauth2.Token, error) {
	unlock, err := a.Secrets.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	saved, err := a.load(ctx)
	switch {
	case err != nil || saved.Token == nil || saved.Token.AccessToken != expired:
		return saved.Token, err
	case saved.Token.RefreshToken == "":
		return nil, nil
	}

	requestCtx, cancel := context.WithTimeout(context.WithValue(ctx, oauth2.HTTPClient, a.HTTP), requestTimeout)
	defer cancel()
	saved.Token, err = saved.refresh(requestCtx)
	switch refusal := definiteRefusal(err); {
	case refusal == "invalid_client":
		return nil, a.Secrets.Forget(a.Name)
	case err == nil, refusal != "":
		return saved.Token, a.save(ctx, saved)
	default:
		return nil, fmt.Errorf("the sign-in could not be renewed just now: %w", err)
	}
}

// definiteRefusal returns the code with which the service withdrew a sign-in. One that is down or busy has not.
func definiteRefusal(err error) string {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok || refusal.Response.StatusCode >= 500 || refusal.Response.StatusCode == http.StatusTooManyRequests {
		return ""
	}
	// OpenAI puts some codes where its other errors have them.
	code := cmp.Or(refusal.ErrorCode, gjson.GetBytes(refusal.Body, "error.code").Str)
	if code == "temporarily_unavailable" || code == "server_error" {
		return ""
	}
	return code
}

// dropRegistration forgets a registration that has no sign-in, unless one has been made meanwhile.
func (a *Account) dropRegistration(ctx context.Context) error {
	if saved, err := a.load(ctx); err != nil || saved.Token != nil {
		return err
	}
	return a.Secrets.Forget(a.Name)
}

func (a *Account) load(ctx context.Context) (grant, error) {
	var saved grant
	text, err := a.Secrets.Get(ctx, a.Name)
	if err != nil || text == "" {
		return saved, err
	}
	err = json.Unmarshal([]byte(text), &saved)
	a.hide(saved)
	return saved, err
}

func (a *Account) save(ctx context.Context, g grant) error {
	a.hide(g)
	text, err := json.Marshal(g)
	if err != nil {
		return err
	}
	return a.Secrets.Set(ctx, a.Name, string(text))
}

func (a *Account) hide(g grant) {
	a.Secrets.Hide(g.Config.ClientSecret)
	if g.Token != nil {
		a.Secrets.Hide(g.Token.AccessToken)
		a.Secrets.Hide(g.Token.RefreshToken)
	}
}
