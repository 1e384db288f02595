package oauth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// ErrSignInNeeded means that the server wants a sign-in, and nobody has asked for one.
var ErrSignInNeeded = errors.New("the user has to sign in")

var errMoved = errors.New("the service signs in elsewhere now")

// A Visit sends the user to the service's sign-in page, or fails if they will not go.
type Visit func(ctx context.Context, link string) error

// Authorize answers a 401 or 403, so that the request can be made again: by a
// renewed token if that will do, and else by a sign-in. With no visit, it never starts one.
func (a *Account) Authorize(ctx context.Context, request *http.Request, response *http.Response, visit Visit) error {
	defer response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized {
		refused := strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")
		if token, err := a.Renew(ctx, refused); token != nil || err != nil {
			return err
		}
	}
	if visit == nil {
		return ErrSignInNeeded
	}
	// A new sign-in is the cure for one that cannot be read.
	saved, _ := a.load(ctx)
	err := a.signIn(ctx, request, response, visit, saved.Config)
	if errors.Is(err, errMoved) {
		return a.signIn(ctx, request, response, visit, oauth2.Config{})
	}
	// The service may have dropped the registration, which its page tells the user and not us.
	if err != nil {
		err = errors.Join(err, a.dropRegistration(context.WithoutCancel(ctx)))
	}
	return err
}

// signIn runs the browser flow. It uses the registration of an earlier one if its port is still free.
func (a *Account) signIn(
	ctx context.Context,
	request *http.Request,
	response *http.Response,
	visit Visit,
	earlier oauth2.Config,
) error {
	listener, err := listen(ctx, cmp.Or(a.Client.Port, portOf(earlier.RedirectURL)))
	if err != nil && a.Client.Port == 0 {
		listener, err = listen(ctx, 0)
	}
	if err != nil {
		return err
	}
	defer listener.close()

	config := a.identify(listener.url(), earlier)
	config.ScopeFilter = func(asked []string) []string {
		if len(a.Client.Scopes) > 0 && response.StatusCode == http.StatusUnauthorized {
			asked = nil
		}
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Client.Scopes, earlier.Scopes, asked))))
	}
	config.AuthorizationCodeFetcher = func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		// A registration is for one sign-in service, and is shown to no other.
		if earlier.ClientID != "" && withoutQuery(args.URL) != withoutQuery(earlier.Endpoint.AuthURL) {
			return nil, errMoved
		}
		return listener.await(ctx, withOfflineAccess(args.URL), visit)
	}
	config.NewTokenSource = func(ctx context.Context, config *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
		return oauth2.StaticTokenSource(token), a.save(ctx, grant{Config: *config, Token: token})
	}
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return err
	}
	return handler.Authorize(ctx, request, response)
}

// identify offers every way that Gander has to name itself; the service's metadata picks one.
func (a *Account) identify(redirect string, earlier oauth2.Config) *auth.AuthorizationCodeHandlerConfig {
	config := &auth.AuthorizationCodeHandlerConfig{
		Client:                a.HTTP,
		RedirectURL:           redirect,
		RequestRefreshToken:   true,
		AcceptUnadvertisedIss: true,
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{
				ClientName:   "Gander",
				RedirectURIs: []string{redirect},
				GrantTypes:   []string{"authorization_code", "refresh_token"},
			},
		},
	}
	if a.Client.MetadataURL != "" {
		config.ClientIDMetadataDocumentConfig = &auth.ClientIDMetadataDocumentConfig{URL: a.Client.MetadataURL}
	}
	id, secret := a.Client.ID, a.Client.Secret
	if id == "" && earlier.RedirectURL == redirect {
		id, secret = earlier.ClientID, earlier.ClientSecret
	}
	if id != "" {
		config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: id}
		if secret != "" {
			config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: secret}
		}
	}
	return config
}

// withOfflineAccess asks Google for a refresh token in its own words. It ignores the standard scope for one.
func withOfflineAccess(page string) string {
	if strings.HasPrefix(page, "https://accounts.google.com/") {
		return page + "&access_type=offline&prompt=consent"
	}
	return page
}

func portOf(address string) int {
	parsed, err := url.Parse(address)
	if err != nil {
		return 0
	}
	// An address without a port yields 0, which stands for any port.
	port, _ := strconv.Atoi(parsed.Port())
	return port
}

func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}
