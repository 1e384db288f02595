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
	"gander/backend/extension/tool"
	"gander/backend/platform/oauth"
)

// account returns the sign-in for an endpoint, or nil for an extension that brings a key of its own.
func (m *Manager) account(c config, endpoint string, variables map[string]string) *oauth.Account {
	for name := range c.Headers {
		if http.CanonicalHeaderKey(name) == "Authorization" {
			return nil
		}
	}
	return &oauth.Account{
		// The name ties the tokens to the address, so that they are sent to no other.
		Secrets: m.secrets, Name: fmt.Sprintf("%ssign-in/%.8x", c.secretPrefix(), sha256.Sum256([]byte(endpoint))),
		HTTP: &http.Client{Transport: m.network},
		Client: oauth.Client{
			ID: substitute(c.ClientID, variables), Secret: variables[c.ClientSecretKey],
			MetadataURL: c.ClientMetadataURL, Port: c.CallbackPort, Scopes: c.Scopes,
		},
	}
}

// A signer is the auth.OAuthHandler of one connection. The browser opens only
// after a click: on the extension's card, or in a dialog while a call waits.
type signer struct {
	account    *oauth.Account
	connection *connection
	turn       chan struct{} // calls that are refused together share one sign-in
}

type visitKey struct{}

var errKeyRefused = errors.New("the server refused, and offers no sign-in")

func (s *signer) TokenSource(context.Context) (oauth2.TokenSource, error) { return s, nil }

// Token starts no renewal for a connection that is closing, since Gander may be gone before it is saved.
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
		_, call, done, err := s.connection.calls.attend(ctx)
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
		answer, err := call.Ask(ctx, chat.Request{
			ChatID: call.ChatID, Elicitation: &chat.Elicitation{Source: s.connection.title, SignIn: true, Link: link},
		})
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
	c, err := m.config(key)
	if err != nil {
		return "", err
	}
	pages := make(chan string, 1)
	ended := make(chan error, 1)
	if s := m.anyServer(c, folder); !m.work(func() { ended <- s.signIn(pages) }) {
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
		s.endSignIn() // its tab was closed, or the user would not be trying again
	}
	s.endSignIn = cancel
	s.mu.Unlock()

	// Each request of the handshake may be refused, and the user goes to the browser for the first only.
	var once sync.Once
	ctx = context.WithValue(ctx, visitKey{}, oauth.Visit(func(_ context.Context, link string) error {
		err := errors.New("the sign-in was not accepted")
		once.Do(func() { pages <- link; err = nil })
		return err
	}))
	c := s.newConnection()
	defer c.close()
	_, err := c.open(ctx, s.manager, s.config, s.id.folder, probePatiently)
	if err == nil {
		_, err = c.listTools(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil:
		s.manager.Restart(s.config.Key)
		return nil
	}
	problem := chat.NewProblem("problem.signInFailed", "name", s.config.title()).Offer(chat.RemedyExtensions)
	problem.Detail = s.manager.secrets.Redact(c.explain(s.config, err).Detail)
	s.setStatus(status{health: HealthSignIn, problem: problem})
	return problem
}
