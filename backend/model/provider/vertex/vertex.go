// Package vertex reaches Gemini and Claude on Google's Vertex AI.
package vertex

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/anthropic"
	"gander/backend/model/provider/gemini"
)

const (
	tokenTimeout = 30 * time.Second
	scope        = "https://www.googleapis.com/auth/cloud-platform"
)

// dateAtEnd is how Anthropic dates a model. Vertex AI knows it only with "@" before the date.
var dateAtEnd = regexp.MustCompile(`-(20\d{6})$`)

// A Client talks to one endpoint.
type Client struct {
	endpoint provider.Endpoint
	http     *http.Client
	gemini   *gemini.Client
	// claude holds an *anthropic.Client for each model's name.
	claude sync.Map
}

// New returns a client for the endpoint, whose BaseURL ends in "/v1" for a key, or in "/projects/…/locations/…".
// If the endpoint is trusted and has no key, it uses this computer's sign-in to Google Cloud.
func New(endpoint provider.Endpoint, client *http.Client) *Client {
	if endpoint.Key == "" && endpoint.Trusted {
		endpoint.Authorise = defaultAuthoriser(endpoint, client)
	}
	return &Client{endpoint: endpoint, http: client, gemini: gemini.NewOnVertex(endpoint, client)}
}

// Reply implements [provider.Provider].
func (c *Client) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	name := request.Model.Name
	if !strings.HasPrefix(name, "claude") {
		return c.gemini.Reply(ctx, request, show)
	}
	name = dateAtEnd.ReplaceAllString(name, "@$1")
	address, err := url.Parse(c.endpoint.BaseURL)
	if err != nil {
		return chat.Reply{}, err
	}
	path := address.Path + "/publishers/anthropic/models/" + name + ":streamRawPredict"
	client, _ := c.claude.LoadOrStore(name, anthropic.NewOnVertex(c.endpoint, c.http, path))
	return client.(*anthropic.Client).Reply(ctx, request, show)
}

// Models implements [provider.Client].
func (c *Client) Models(context.Context) ([]provider.Listing, error) {
	return nil, c.endpoint.NoList("Vertex AI does not say which models a project may use")
}

// defaultAuthoriser returns a function that signs requests with this computer's application default credentials. It
// reads their file itself, because Google's own search goes on to a cloud machine's metadata service.
func defaultAuthoriser(endpoint provider.Endpoint, client *http.Client) func(*http.Request) error {
	var file struct {
		Type    google.CredentialsType `json:"type"`
		Project string                 `json:"quota_project_id"`
	}
	credentials := sync.OnceValues(func() (*google.Credentials, error) {
		data, err := os.ReadFile(credentialsFile())
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(data, &file); err != nil {
			return nil, err
		}
		tokenClient := &http.Client{Transport: client.Transport, Timeout: tokenTimeout}
		ctx := context.WithValue(context.Background(), oauth2.HTTPClient, tokenClient)
		return google.CredentialsFromJSONWithType(ctx, data, file.Type, scope)
	})
	return func(request *http.Request) error {
		found, err := credentials()
		if err != nil {
			return endpoint.Fail(provider.Permanent, "problem.noKey", chat.RemedyKey, err.Error())
		}
		token, err := found.TokenSource.Token()
		if _, refused := errors.AsType[*oauth2.RetrieveError](err); refused {
			return endpoint.Fail(provider.Permanent, "problem.key", chat.RemedyKey, err.Error())
		}
		if err != nil {
			return err
		}
		token.SetAuthHeader(request)
		request.Header.Del("X-Goog-Api-Key")
		if file.Project != "" {
			request.Header.Set("X-Goog-User-Project", file.Project)
		}
		return nil
	}
}

func credentialsFile() string {
	// Without a home folder no file is found, which the caller reports.
	home, _ := os.UserHomeDir()
	folder := filepath.Join(home, ".config")
	if runtime.GOOS == "windows" {
		folder = os.Getenv("APPDATA")
	}
	return cmp.Or(
		os.Getenv("GOOGLE_APPLICATION_CREDENTIALS"),
		filepath.Join(folder, "gcloud", "application_default_credentials.json"),
	)
}
