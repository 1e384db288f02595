// Package modelservice knows which model services the user has, and makes a
// provider for any of their models.
package modelservice

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"gander/backend/chat"
	"gander/backend/model/local"
	"gander/backend/model/prices"
	"gander/backend/platform/network"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
)

// A Registry joins the presets, the settings, the secrets and the environment.
type Registry struct {
	// Prices holds the list of what hosted models cost.
	Prices *prices.Store

	settings *settings.File
	secrets  *secret.Store
	http     *http.Client
	local    *local.Runner

	// toolless holds the models whose server has refused tools during this launch.
	toolless sync.Map
	// relayed holds, by model, the host to which a gateway has been seen to pass its requests on.
	relayed sync.Map
	job     job

	// mu guards listed and learnt.
	mu sync.Mutex
	// listed holds what the services' lists have said during this launch.
	listed map[chat.Model]chat.Traits
	// learnt holds the windows that refusals have named.
	learnt map[chat.Model]int
}

// NewRegistry returns a registry that connects through client. pricesFile is where it keeps a list of prices that the
// user has fetched.
func NewRegistry(
	file *settings.File,
	secrets *secret.Store,
	client *http.Client,
	runner *local.Runner,
	pricesFile string,
) *Registry {
	for _, p := range presets() {
		secrets.Hide(p.environmentKey())
	}
	return &Registry{
		Prices:   &prices.Store{Path: pricesFile, Settings: file, HTTP: client},
		settings: file,
		secrets:  secrets,
		http:     client,
		local:    runner,
		listed:   map[chat.Model]chat.Traits{},
		learnt:   map[chat.Model]int{},
	}
}

// currentSettings returns the settings, for a caller that can do without them. A file that cannot be read then counts
// as naming no service. The user still hears of it, because saving and [Registry.Provider] fail with that error.
func (r *Registry) currentSettings() settings.Settings {
	// The error is reported elsewhere, as the comment above says.
	current, _ := r.settings.Read()
	return current
}

// Close ends any download, and the model that runs on this computer.
func (r *Registry) Close() {
	r.Cancel()
	r.local.Close()
}

// A Service is a place that serves models, connected or not. It never holds the key.
type Service struct {
	ID       string            `json:"id"`
	Title    string            `json:"title"`
	BaseURL  string            `json:"baseUrl"`
	Protocol settings.Protocol `json:"protocol"`
	// Destination is the host that text is sent to. It is empty for a program on this computer, which may pass some
	// models' text on.
	Destination string `json:"destination"`
	// KeyURL is where to get a key, for the services that need one.
	KeyURL string `json:"keyUrl"`
	// AccountURL is where to add credit or raise a limit. It is the page for keys where no better one is known.
	AccountURL string `json:"accountUrl,omitzero"`
	// Pattern shows how an address looks, where each customer has their own.
	Pattern string `json:"pattern"`
	// Keyless is set if this computer's sign-in to the service will do for a key.
	Keyless bool `json:"keyless"`
	// Named is set if the user has to name each model.
	Named     bool `json:"named"`
	Featured  bool `json:"featured"`
	HasKey    bool `json:"hasKey"`
	Connected bool `json:"connected"`
	// Saved is set for a service in the settings, and not for one that only the environment names.
	Saved bool `json:"saved"`
	// Custom is set for an address that the user typed.
	Custom bool `json:"custom"`
	// Plan is set for the user's ChatGPT plan. Account is then who has signed in, and UsageURL where its limits are.
	Plan     bool   `json:"plan,omitzero"`
	Account  string `json:"account,omitzero"`
	UsageURL string `json:"usageUrl,omitzero"`
	// Command is set for an outside agent, which has no address.
	Command string `json:"command,omitzero"`
}

// Services lists the presets, and then the user's own addresses.
func (r *Registry) Services() []Service {
	current := r.currentSettings()
	var services []Service
	for _, p := range presets() {
		services = append(services, r.describe(p.ID, current))
	}
	for _, id := range slices.Sorted(maps.Keys(current.Providers)) {
		if _, known := presetFor(id); !known {
			services = append(services, r.describe(id, current))
		}
	}
	return append(services, unconnectedAgents(current)...)
}

func (r *Registry) describe(id string, current settings.Settings) Service {
	if saved := current.Providers[id].Agent; saved != nil {
		return savedAgent(id, *saved).service()
	}
	p, _ := presetFor(id)
	service := r.serviceAt(id, p.address(current), current)
	_, service.Saved = current.Providers[id]
	// A token such as HF_TOKEN is there for other work too, and does not mean that the user wants the service.
	chosenKey := service.HasKey && (p.KeyVariable == "" || os.Getenv(p.variable("API_KEY")) != "")
	service.Connected = service.Saved || chosenKey || strings.EqualFold(os.Getenv("GANDER_PROVIDER"), id)
	return service
}

func (r *Registry) serviceAt(id, address string, current settings.Settings) Service {
	p, known := presetFor(id)
	service := Service{
		ID:         id,
		Title:      cmp.Or(p.Title, hostOf(address)),
		BaseURL:    address,
		Protocol:   cmp.Or(current.Providers[id].Protocol, p.protocolAt(address)),
		KeyURL:     p.KeyPage,
		AccountURL: cmp.Or(p.AccountPage, p.KeyPage),
		Pattern:    p.Pattern,
		Named:      p.List == listNamed,
		Featured:   p.Featured,
		Custom:     !known,
		Keyless:    p.Keyless && (p.isAt(address) || address == strings.TrimRight(p.environmentAddress(), "/")),
	}
	if !network.IsLocal(address) {
		service.Destination = hostOf(address)
	}
	service.HasKey = environmentKey(service, current) != "" || r.secrets.Has(keyName(service))
	if p.Plan != nil {
		return r.withPlan(service, p)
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

// environmentKey returns the key in the environment, if the service is at the address in the environment, or else at
// its own. An address that was typed in its place does not get the key.
func environmentKey(service Service, current settings.Settings) string {
	p, _ := presetFor(service.ID)
	own := p.environmentAddress()
	if p.Title == "" {
		// A service that the user added has no address but the saved one.
		own = cmp.Or(own, current.Providers[service.ID].BaseURL)
	}
	isAtOwnAddress := service.BaseURL == strings.TrimRight(own, "/") || own == "" && p.isAt(service.BaseURL)
	if !isAtOwnAddress {
		return ""
	}
	return p.environmentKey()
}

// keyName returns the name of a service's secret. The name holds the address, so that a saved key is never sent to
// another.
func keyName(service Service) string { return keyPrefix(service.ID) + service.BaseURL }

func keyPrefix(id string) string { return "provider/" + id + "/" }

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Host
}

// IsConnected reports whether the user has set up a service.
func (r *Registry) IsConnected(id string) bool {
	return slices.ContainsFunc(r.Services(), func(s Service) bool { return s.ID == id && s.Connected })
}
