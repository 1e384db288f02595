package testkit

import (
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/oauth2"
)

const planScopes = "openid profile email offline_access resource.invoke chatgpt.tokens.use.direct"

var (
	hostIDForm   = regexp.MustCompile(`^urn:uuid:[0-9a-f-]{36}$`)
	callbackForm = regexp.MustCompile(`^http://127\.0\.0\.1:\d+/auth/callback$`)
	signingKey   = sync.OnceValue(NewSigningKey)
)

// NewSigningKey returns a key for ID tokens.
func NewSigningKey() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(err)
	return key
}

// ChatGPT stands in for OpenAI's sign-in and for the route that runs on a plan.
// A request that the real service is reported to refuse is refused, and fails the test.
type ChatGPT struct {
	URL string

	// A test sets these between requests.

	// User is who is signed in to the browser.
	User string
	// Declines has the user say No, and Withholds has them sign in without allowing the use of their plan.
	Declines, Withholds bool
	// Free is an account without a plan.
	Free bool
	// Lifetime is the lifetime of new access tokens, in seconds.
	Lifetime int
	// Down is a path that answers 503.
	Down string
	// Refusal is the error that replies end with.
	Refusal PlanRefusal
	// AlterAnswer and AlterToken, if set, change what the browser brings back and the ID token.
	AlterAnswer func(url.Values)
	AlterToken  func(*IDToken)

	// A test reads these between requests.

	// Visits holds the query of each sign-in.
	Visits   []url.Values
	Renewals int

	t  testing.TB
	mu sync.Mutex
	// owners maps each client id to the user who registered it.
	owners map[string]string
	// withheld holds the ids of the clients that may not use their user's plan.
	withheld map[string]bool
	codes    map[string]url.Values
	sessions []*planSession
}

// An IDToken is an OpenID Connect ID token that is about to be signed.
type IDToken struct {
	jwt.Claims
	Nonce string          `json:"nonce"`
	Email string          `json:"email"`
	Key   *rsa.PrivateKey `json:"-"`
}

type planSession struct {
	client, access, refresh string
	ended                   bool
}

// NewChatGPT starts the service on loopback, and points Gander at it.
func NewChatGPT(t testing.TB) *ChatGPT {
	c := &ChatGPT{
		t:        t,
		User:     "first",
		Lifetime: 3600,
		owners:   map[string]string{},
		withheld: map[string]bool{},
		codes:    map[string]url.Values{},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/openid-configuration", c.describe)
	mux.HandleFunc("GET /.well-known/jwks.json", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: signingKey().Public()}}})
	})
	mux.HandleFunc("GET /api/accounts/authorize", c.authorize)
	mux.HandleFunc("POST /api/accounts/oauth/token", c.issue)
	mux.HandleFunc("POST /api/accounts/oauth/revoke", c.revoke)
	mux.HandleFunc("GET /v1/models", c.signedIn(listPlanModels))
	mux.HandleFunc("POST /v1/responses", c.signedIn(c.respond))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { c.reject(w, "the route "+r.URL.Path) })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if r.URL.Path == c.Down {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	c.URL = server.URL
	t.Setenv("CHATGPT_ISSUER_URL", c.URL)
	t.Setenv("CHATGPT_BASE_URL", c.URL+"/v1")
	return c
}

// Tokens returns the tokens that still work.
func (c *ChatGPT) Tokens() (tokens []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, session := range c.sessions {
		if !session.ended {
			tokens = append(tokens, session.access, session.refresh)
		}
	}
	return tokens
}

// DropAccess makes the service refuse the current access tokens before they expire.
func (c *ChatGPT) DropAccess() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, session := range c.sessions {
		session.access = rand.Text()
	}
}

// Disconnect does what the user does when they remove Gander in ChatGPT's settings.
func (c *ChatGPT) Disconnect() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, session := range c.sessions {
		session.ended = true
	}
}

func (c *ChatGPT) reject(w http.ResponseWriter, fault string) {
	c.t.Errorf("ChatGPT refuses %s", fault)
	refuseWith(w, http.StatusBadRequest, `{"error":"invalid_request"}`)
}

func (c *ChatGPT) describe(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, map[string]string{
		"issuer":                 c.URL,
		"jwks_uri":               c.URL + "/.well-known/jwks.json",
		"authorization_endpoint": c.URL + "/api/accounts/authorize",
		"token_endpoint":         c.URL + "/api/accounts/oauth/token",
		"revocation_endpoint":    c.URL + "/api/accounts/oauth/revoke",
	})
}

func (c *ChatGPT) signInViolation(query url.Values) string {
	isNew := query.Get("client_id") == "dynamic_agent_client"
	switch {
	case isNew && query.Get("agent_name_hint") != "Gander", !isNew && query.Has("agent_name_hint"):
		return "this name"
	case !isNew && c.owners[query.Get("client_id")] != c.User:
		return "a client that is not this user's"
	case !hostIDForm.MatchString(query.Get("ext_agent_host_id")):
		return "this host id"
	case !callbackForm.MatchString(query.Get("redirect_uri")):
		return "this callback"
	case query.Get("scope") != planScopes, query.Get("resource") != c.URL+"/v1", query.Get("response_type") != "code":
		return "what is asked for"
	case query.Get("state") == "", query.Get("nonce") == "", query.Get("code_challenge_method") != "S256":
		return "a sign-in without state, nonce and PKCE"
	default:
		return ""
	}
}

func (c *ChatGPT) authorize(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	c.Visits = append(c.Visits, r.URL.Query())
	if fault := c.signInViolation(query); fault != "" {
		c.reject(w, fault+": "+r.URL.RawQuery)
		return
	}
	answer := url.Values{"state": {query.Get("state")}}
	if c.Declines {
		answer.Set("error", "access_denied")
	} else {
		c.approve(query, answer)
	}
	if c.AlterAnswer != nil {
		c.AlterAnswer(answer)
	}
	http.Redirect(w, r, query.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
}

// approve adds a code to the answer. It issues a client id only to a new client,
// and asks for the use of the plan only then or when the query asks for consent.
func (c *ChatGPT) approve(query, answer url.Values) {
	isNew := query.Get("client_id") == "dynamic_agent_client"
	if isNew {
		issued := "oaiapp_" + rand.Text()
		c.owners[issued] = c.User
		query.Set("client_id", issued)
		answer.Set("client_id", issued)
	}
	if isNew || query.Get("prompt") == "consent" {
		c.withheld[query.Get("client_id")] = c.Withholds
	}
	answer.Set("code", rand.Text())
	c.codes[answer.Get("code")] = query
}

func (c *ChatGPT) issue(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.PostFormValue("resource") != c.URL+"/v1":
		c.reject(w, "a token for no resource")
	case r.Header.Get("Authorization") != "", r.PostForm.Has("client_secret"), r.PostForm.Has("scope"):
		c.reject(w, "a secret or a scope at the token endpoint")
	case r.PostForm.Get("grant_type") == "refresh_token":
		c.renew(w, r.PostForm)
	default:
		c.redeem(w, r.PostForm)
	}
}

func (c *ChatGPT) redeem(w http.ResponseWriter, form url.Values) {
	asked := c.codes[form.Get("code")]
	delete(c.codes, form.Get("code"))
	switch {
	case asked == nil, form.Get("grant_type") != "authorization_code":
		c.reject(w, "an unknown or used code")
	case form.Get("client_id") != asked.Get("client_id"), form.Get("redirect_uri") != asked.Get("redirect_uri"):
		c.reject(w, "a code from another client or callback")
	case oauth2.S256ChallengeFromVerifier(form.Get("code_verifier")) != asked.Get("code_challenge"):
		c.reject(w, "this verifier")
	case c.Free:
		refuseWith(w, http.StatusBadRequest, `{"error":"invalid_grant"}`)
	default:
		session := &planSession{client: form.Get("client_id")}
		c.sessions = append(c.sessions, session)
		c.sendTokens(w, session, asked.Get("nonce"))
	}
}

func (c *ChatGPT) sessionOf(client, refreshToken string) *planSession {
	for _, session := range c.sessions {
		if session.client == client && session.refresh == refreshToken {
			return session
		}
	}
	return nil
}

func (c *ChatGPT) renew(w http.ResponseWriter, form url.Values) {
	session := c.sessionOf(form.Get("client_id"), form.Get("refresh_token"))
	switch {
	case session == nil:
		c.reject(w, "a refresh token that has been used")
	case session.ended:
		refuseWith(w, http.StatusUnauthorized, `{"error":{"code":"refresh_token_invalidated"}}`)
	default:
		c.Renewals++
		c.sendTokens(w, session, "")
	}
}

func (c *ChatGPT) revoke(w http.ResponseWriter, r *http.Request) {
	session := c.sessionOf(r.PostFormValue("client_id"), r.PostFormValue("token"))
	if session == nil {
		c.reject(w, "to revoke a token that is not the latest")
		return
	}
	session.ended = true
}

func (c *ChatGPT) sendTokens(w http.ResponseWriter, session *planSession, nonce string) {
	session.access = rand.Text()
	session.refresh = rand.Text()
	scope := planScopes
	if c.withheld[session.client] {
		scope = "openid profile email offline_access"
	}
	fmt.Fprintf(
		w,
		`{"token_type":"Bearer","access_token":%q,"refresh_token":%q,"id_token":%q,"scope":%q,"expires_in":%d}`,
		session.access,
		session.refresh,
		c.idToken(session.client, nonce),
		scope,
		c.Lifetime,
	)
}

func (c *ChatGPT) idToken(client, nonce string) string {
	token := IDToken{Nonce: nonce, Email: c.owners[client] + "@example.com", Key: signingKey(), Claims: jwt.Claims{
		Issuer:   c.URL,
		Subject:  c.owners[client],
		Audience: jwt.Audience{client},
		Expiry:   jwt.NewNumericDate(time.Now().Add(time.Hour)),
	}}
	if c.AlterToken != nil {
		c.AlterToken(&token)
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: token.Key}, nil)
	must(err)
	signed, err := jwt.Signed(signer).Claims(token).Serialize()
	must(err)
	return signed
}
