package extension

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"golang.org/x/oauth2"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/tool"
	"gander/backend/platform/oauth"
)

// account returns the sign-in for an endpoint, or nil for an extension that brings a key of its own.
func (s *server) account(endpoint string, variables map[string]string) *oauth.Account {
	e := s.entry
	for name := range e.Headers {
		if http.CanonicalHeaderKey(name) == "Authorization" {
			return nil
		}
	}
	return &oauth.Account{
		Secrets: s.manager.config.Secrets,
		// The name ties the tokens to the address, so that they are sent to no other.
		Name: e.SecretID(fmt.Sprintf("sign-in/%.8x", sha256.Sum256([]byte(endpoint)))),
		HTTP: &http.Client{Transport: s.manager.network},
		Client: oauth.Client{
			ID:          config.Substitute(e.ClientID, variables),
			Secret:      variables[e.ClientSecretKey],
			MetadataURL: e.ClientMetadataURL,
			Port:        e.CallbackPort,
			Scopes:      e.Scopes,
		},
	}
}

// A signer is the auth.OAuthHandler of one connection. The browser opens only
// after a click: on the extension's card, or in a dialog while a call waits.
type signer struct {
	account    *oauth.Account
	connection *connection
	// turn admits one sign-in at a time, so that calls that are refused together share it.
	turn chan struct{}
}

type visitKey struct{}

var errKeyRefused = errors.New("the server refused, and offers no sign-in")

func (s *signer) TokenSource(context.Context) (oauth2.TokenSource, error) { return s, nil }

// Token returns the access token. It starts no renewal for a connection that is closing,
// since Gander may be gone before the new token is saved.
func (s *signer) Token() (*oauth2.Token, error) {
	remote := s.connection.remote
	return s.account.Token(remote.life, !remote.closing.Load())
}

func (s *signer) Authorize(ctx context.Context, request *http.Request, response *http.Response) error {
	// Older servers that sign in send a bare 401, but a bare refusal of our own headers is about those.
	bare := response.Header.Get("WWW-Authenticate") == ""
	if bare && (response.StatusCode == http.StatusForbidden || len(s.connection.remote.headers) > 0) {
		return errors.Join(errKeyRefused, response.Body.Close())
	}
	visit, _ := ctx.Value(visitKey{}).(oauth.Visit)
	if ctx.Value(callKey{}) != nil {
		_, call, done, err := s.connection.calls.pauseForUser(ctx)
		if err != nil {
			return errors.Join(err, response.Body.Close())
		}
		defer done()
		visit = s.askToVisit(call)
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return errors.Join(ctx.Err(), response.Body.Close())
	}
	return s.account.Authorize(ctx, request, response, visit)
}

func (s *signer) askToVisit(call tool.Invocation) oauth.Visit {
	return func(ctx context.Context, link string) error {
		form := chat.Elicitation{Source: s.connection.server.entry.Title(), SignIn: true, Link: link}
		answer, err := call.Ask(ctx, chat.Request{ChatID: call.ChatID, Elicitation: &form})
		if err == nil && answer.Choice == chat.ChoiceNo {
			err = errors.New("they declined")
		}
		if err != nil {
			return fmt.Errorf("%w: %w", oauth.ErrSignInNeeded, err)
		}
		return nil
	}
}

// SignIn begins a sign-in for an extension in the settings, and returns the page
// to open. Once the user has finished there, the extension starts afresh. The
// page is "" if it turns out that no sign-in is needed.
func (m *Manager) SignIn(ctx context.Context, key, folder string) (string, error) {
	e, err := m.config.Get(key)
	if err != nil {
		return "", err
	}
	pages := make(chan string, 1)
	ended := make(chan error, 1)
	s := m.anyServer(e, folder)
	started := m.workers.Go(func() { ended <- s.signIn(pages) })
	if !started {
		return "", errSwitchedOff
	}
	select {
	case page := <-pages:
		return page, nil
	case err := <-ended:
		return "", err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// signIn makes a connection whose only job is to be refused, and so to learn where to sign in.
func (s *server) signIn(pages chan<- string) error {
	ctx, cancel := context.WithCancel(s.life)
	defer cancel()
	s.mu.Lock()
	if s.endSignIn != nil {
		// The earlier sign-in's tab was closed, or the user would not be trying again.
		s.endSignIn()
	}
	s.endSignIn = cancel
	s.mu.Unlock()

	// Each request of the handshake may be refused, and the user goes to the browser for the first only.
	var once sync.Once
	ctx = context.WithValue(ctx, visitKey{}, oauth.Visit(func(_ context.Context, link string) error {
		err := errors.New("the sign-in was not accepted")
		once.Do(func() {
			pages <- link
			err = nil
		})
		return err
	}))
	c := s.newConnection()
	defer c.close()
	_, err := c.open(ctx, s.entry, probePatiently)
	if err == nil {
		_, err = c.listTools(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil:
		s.manager.Restart(s.entry.Key)
		return nil
	}
	problem := chat.NewProblem("problem.signInFailed", "name", s.entry.Title()).Offer(chat.RemedyExtensions)
	problem.Detail = s.redact(c.explain(err).Detail)
	s.setStatus(status{health: HealthSignIn, problem: problem})
	return problem
}
