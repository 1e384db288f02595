package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"gander/backend/chat"
)

const (
	// newClient is what an open-source app calls itself until OpenAI has issued it a client id for the account.
	newClient = "dynamic_agent_client"
	planScope = "chatgpt.tokens.use.direct"
	usualPort = 1455
)

// ChatGPT is the user's sign-in to their ChatGPT plan, by the route that OpenAI offers to open-source apps.
// It is described at https://developers.openai.com/siwc/token-sharing-open-source.
type ChatGPT struct {
	Account
	// Issuer is the address that signs users in, and Resource the one that the tokens are for.
	Issuer   string
	Resource string
	// HostFile holds what lasts beyond a sign-in, and belongs to this computer alone.
	HostFile string
}

// SignIn sends the user to their browser, as the account that signed in last unless they want another.
// The new sign-in replaces the saved one only once check has accepted its access token.
func (c *ChatGPT) SignIn(ctx context.Context, visit Visit, another bool, check func(accessToken string) error) error {
	ctx = oidc.ClientContext(ctx, c.HTTP)
	attempt, err := c.begin(ctx, another)
	if err != nil {
		return err
	}
	answer, err := attempt.askUser(ctx, visit)
	if err != nil {
		return err
	}
	err = attempt.exchange(ctx, answer)
	if err == nil {
		err = check(attempt.grant.Token.AccessToken)
	}
	if err == nil {
		err = c.replace(ctx, attempt.grant)
	}
	if err != nil {
		// If revoking fails, nobody has the tokens, and they run out by themselves.
		_ = c.revoke(ctx, attempt.grant)
		return errors.Join(err, c.noteFailure(attempt.client))
	}
	return c.register(attempt.client)
}

// A planAttempt is one trip to the browser and back.
type planAttempt struct {
	issuer *oidc.Provider
	hostID string
	// port is the only one that the browser may come back to, or 0 for any.
	port     int
	nonce    string
	verifier string
	client   registration
	grant    grant
}

func (c *ChatGPT) begin(ctx context.Context, another bool) (*planAttempt, error) {
	host, err := c.host()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	issuer, err := oidc.NewProvider(ctx, c.Issuer)
	if err != nil {
		return nil, err
	}
	var offered struct {
		RevokeURL string `json:"revocation_endpoint"`
	}
	if err := issuer.Claims(&offered); err != nil {
		return nil, err
	}

	attempt := &planAttempt{
		issuer:   issuer,
		hostID:   host.ID,
		port:     c.Client.Port,
		nonce:    rand.Text(),
		verifier: oauth2.GenerateVerifier(),
	}
	if !another {
		attempt.client = host.Clients[c.Issuer]
	}
	attempt.grant = grant{Resource: c.Resource, RevokeURL: offered.RevokeURL, Config: oauth2.Config{
		ClientID: cmp.Or(attempt.client.ID, newClient),
		Endpoint: issuer.Endpoint(),
		Scopes:   []string{oidc.ScopeOpenID, "profile", "email", oidc.ScopeOfflineAccess, "resource.invoke", planScope},
	}}
	// Left to find the style out, the library would send a code or a refresh token twice.
	attempt.grant.Config.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	return attempt, nil
}

// askUser returns what the browser has brought back, if that is a Yes.
func (p *planAttempt) askUser(ctx context.Context, visit Visit) (url.Values, error) {
	listener, err := listen(ctx, cmp.Or(p.port, usualPort))
	if err != nil && p.port == 0 {
		listener, err = listen(ctx, 0)
	}
	if err != nil {
		return nil, chat.NewProblem("problem.planPort", "port", strconv.Itoa(cmp.Or(p.port, usualPort))).Because(err)
	}
	defer listener.close()
	listener.path = "/auth/callback"
	p.grant.Config.RedirectURL = listener.url()

	answer, err := listener.receive(ctx, p.link(), visit)
	switch {
	case errors.Is(err, errSignInTimeout):
		return nil, chat.NewProblem("problem.planUnfinished")
	case err != nil:
		return nil, err
	case answer.Get("error") == "access_denied":
		return nil, chat.NewProblem("problem.planDeclined")
	default:
		return answer, errorIn(answer)
	}
}

func (p *planAttempt) link() string {
	options := []oauth2.AuthCodeOption{
		oauth2.S256ChallengeOption(p.verifier),
		oidc.Nonce(p.nonce),
		oauth2.SetAuthURLParam("resource", p.grant.Resource),
		oauth2.SetAuthURLParam("ext_agent_host_id", p.hostID),
	}
	switch {
	case p.client.ID == "":
		options = append(options, oauth2.SetAuthURLParam("agent_name_hint", "Gander"))
	case !p.client.PlanAllowed:
		// Otherwise the earlier answer would stand, and the user would not be asked.
		options = append(options, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	if p.client.Email != "" {
		options = append(options, oauth2.SetAuthURLParam("login_hint", p.client.Email))
	}
	return p.grant.Config.AuthCodeURL(rand.Text(), options...)
}

// exchange turns the answer's code into tokens, and makes sure whose they are and what they allow.
func (p *planAttempt) exchange(ctx context.Context, answer url.Values) error {
	issued := cmp.Or(answer.Get("client_id"), p.client.ID)
	isAnotherClient := p.client.ID != "" && issued != p.client.ID
	if issued == "" || issued == newClient || isAnotherClient {
		return fmt.Errorf("the answer is for the client %q", issued)
	}
	p.client.ID = issued
	p.grant.Config.ClientID = issued
	if answer.Has("scope") {
		if err := p.checkScope(answer.Get("scope")); err != nil {
			return err
		}
	}

	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	token, err := p.grant.Config.Exchange(
		ctx,
		answer.Get("code"),
		oauth2.VerifierOption(p.verifier),
		oauth2.SetAuthURLParam("resource", p.grant.Resource),
	)
	if definiteRefusal(err) == "invalid_grant" {
		// The code is fresh. Others report that this is how an account without a plan is turned away.
		return chat.NewProblem("problem.planMissing").Because(err)
	}
	if err != nil {
		return err
	}
	p.grant.Token = token
	if err := p.checkIdentity(ctx); err != nil {
		return err
	}
	granted, _ := token.Extra("scope").(string)
	return p.checkScope(granted)
}

func (p *planAttempt) checkScope(granted string) error {
	p.client.PlanAllowed = slices.Contains(strings.Fields(granted), planScope)
	if !p.client.PlanAllowed {
		return chat.NewProblem("problem.planNotAllowed")
	}
	return nil
}

func (p *planAttempt) checkIdentity(ctx context.Context) error {
	signed, _ := p.grant.Token.Extra("id_token").(string)
	identity, err := p.issuer.VerifierContext(ctx, &oidc.Config{ClientID: p.client.ID}).Verify(ctx, signed)
	switch {
	case err != nil:
		return err
	case identity.Nonce != p.nonce:
		return errors.New("the ID token is from another sign-in")
	case identity.Subject == "", p.client.Subject != "" && identity.Subject != p.client.Subject:
		return errors.New("the ID token is for another account")
	}
	var claims struct {
		Email string `json:"email"`
	}
	if err := identity.Claims(&claims); err != nil {
		return err
	}
	p.client.Subject = identity.Subject
	p.client.Email = claims.Email
	return nil
}
