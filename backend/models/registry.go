// Package models knows which model services the user has, and makes a
// provider for any of their models.
package models

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"gander/backend/chat"
	"gander/backend/network"
	"gander/backend/provider"
	"gander/backend/provider/completions"
	"gander/backend/secret"
	"gander/backend/settings"
)

const (
	// usualWindow is assumed for a model whose server names none.
	usualWindow = 128_000
	leastWindow = 1000
)

// A Registry joins the presets, the settings, the secrets and the environment.
type Registry struct {
	settings *settings.File
	secrets  *secret.Store
	http     *http.Client

	toolless sync.Map // the models whose server has refused tools during this launch

	mu     sync.Mutex
	listed map[chat.Model]int // the windows seen in lists during this launch
	learnt map[chat.Model]int // and in refusals
}

// NewRegistry returns a registry that connects through client.
func NewRegistry(file *settings.File, secrets *secret.Store, client *http.Client) *Registry {
	for _, p := range presets() {
		secrets.Hide(os.Getenv(variable(p.id, "API_KEY")))
	}
	return &Registry{settings: file, secrets: secrets, http: client, listed: map[chat.Model]int{}, learnt: map[chat.Model]int{}}
}

// A Service is a place that serves models, connected or not. It never holds the key.
type Service struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	BaseURL string `json:"baseUrl"`
	// Destination is the host that text is sent to; it is empty for this computer.
	Destination string `json:"destination"`
	// KeyURL is where to get a key, for the services that need one.
	KeyURL    string `json:"keyUrl"`
	HasKey    bool   `json:"hasKey"`
	Connected bool   `json:"connected"`
	// Saved is set for a service in the settings, and not for one that only the environment names.
	Saved bool `json:"saved"`
	// Custom is set for an address that the user typed.
	Custom bool `json:"custom"`
}

// Services lists the presets, and then the user's own addresses.
func (r *Registry) Services() []Service {
	current, _ := r.settings.Read() // the presets stand even if the file is unreadable
	var services []Service
	for _, p := range presets() {
		services = append(services, r.describe(p.id, current))
	}
	for _, id := range slices.Sorted(maps.Keys(current.Providers)) {
		if _, known := presetFor(id); !known {
			services = append(services, r.describe(id, current))
		}
	}
	return services
}

func (r *Registry) describe(id string, current settings.Settings) Service {
	p, known := presetFor(id)
	saved, connected := current.Providers[id]
	fromEnv := os.Getenv(variable(id, "BASE_URL"))
	service := newService(p, strings.TrimRight(cmp.Or(fromEnv, saved.BaseURL, p.baseURL), "/"))
	service.Custom, service.Saved = !known, connected
	service.HasKey = r.hasKey(service)
	service.Connected = connected || service.HasKey || strings.EqualFold(os.Getenv("GANDER_PROVIDER"), id)
	return service
}

func newService(p preset, baseURL string) Service {
	service := Service{ID: p.id, Title: cmp.Or(p.title, hostOf(baseURL)), BaseURL: baseURL, KeyURL: p.keyURL}
	if !network.IsLocal(baseURL) {
		service.Destination = hostOf(baseURL)
	}
	return service
}

func (r *Registry) service(id string) (Service, error) {
	current, err := r.settings.Read()
	if err != nil {
		return Service{}, err
	}
	service := r.describe(id, current)
	if service.BaseURL == "" {
		return Service{}, chat.NewProblem("problem.unknownProvider", "provider", id).Offer(chat.RemedyModel)
	}
	return service, nil
}

// Provider returns the provider that serves a model.
func (r *Registry) Provider(ctx context.Context, model chat.Model) (provider.Provider, error) {
	service, err := r.service(model.Provider)
	if err != nil {
		return nil, err
	}
	native, err := r.client(ctx, service, "")
	return shimmed{r, native}, err
}

// client uses the given key, else the one in the environment, else the saved one.
func (r *Registry) client(ctx context.Context, service Service, key string) (*completions.Client, error) {
	if key = cmp.Or(key, r.environmentKey(service)); key == "" {
		var err error
		if key, err = r.secrets.Get(ctx, keyName(service)); err != nil {
			return nil, err
		}
	}
	if strings.ContainsFunc(key, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return nil, chat.NewProblem("problem.keyCharacters").Offer(chat.RemedyKey)
	}
	if key == "" && service.KeyURL != "" && service.Destination != "" {
		return nil, chat.NewProblem("problem.noKey", "provider", service.Title).Offer(chat.RemedyKey)
	}
	r.secrets.Hide(key)
	return completions.New(provider.Endpoint{Title: service.Title, BaseURL: service.BaseURL, Key: key}, r.http), nil
}

func (r *Registry) hasKey(service Service) bool {
	return r.environmentKey(service) != "" || r.secrets.Has(keyName(service))
}

// environmentKey is for the address in the environment, or else the service's
// own. An address that was typed in its place does not get it.
func (r *Registry) environmentKey(service Service) string {
	current, _ := r.settings.Read() // an unreadable file names no address
	p, _ := presetFor(service.ID)
	own := cmp.Or(os.Getenv(variable(service.ID, "BASE_URL")), p.baseURL, current.Providers[service.ID].BaseURL)
	if service.BaseURL != strings.TrimRight(own, "/") {
		return ""
	}
	return strings.TrimSpace(os.Getenv(variable(service.ID, "API_KEY")))
}

// Window returns how many tokens a model takes. If that is not known, a refusal will correct the guess.
func (r *Registry) Window(model chat.Model) (tokens int, known bool) {
	saved := r.Facts(model).Window
	r.mu.Lock()
	defer r.mu.Unlock()
	if learnt := r.learnt[model]; learnt > 0 && (saved <= 0 || learnt < saved) {
		return learnt, true
	} else if saved > 0 {
		return saved, true
	}
	return usualWindow, false
}

// Learn notes a window that a server has named. It lasts for this launch, since a local server can be started with another.
func (r *Registry) Learn(model chat.Model, tokens int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.learnt[model] = tokens
}

// Remember saves the window that a list gave for a model which the user has picked.
func (r *Registry) Remember(model chat.Model) error {
	r.mu.Lock()
	window := r.listed[model]
	r.mu.Unlock()
	current, err := r.settings.Read()
	saved, connected := current.Providers[model.Provider]
	if err != nil || window == 0 || !connected || saved.Models[model.Name].Window != 0 {
		return err
	}
	return r.settings.Apply(settings.Set(window, "providers", model.Provider, "models", model.Name, "window"))
}

// keyName ties a saved key to its address, so that it is never sent to another.
func keyName(service Service) string { return keyPrefix(service.ID) + service.BaseURL }

func keyPrefix(id string) string { return "provider/" + id + "/" }

func variable(id, suffix string) string {
	return strings.ToUpper(strings.ReplaceAll(id, "-", "_")) + "_" + suffix
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Host
}
