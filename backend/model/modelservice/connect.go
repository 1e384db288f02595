package modelservice

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/wire"
	"gander/backend/platform/settings"
)

const (
	detectTimeout      = 2 * time.Second
	listTimeout        = 30 * time.Second
	testRequestTimeout = 2 * time.Minute
)

// A FoundService is a service that answered, with its models. Only one that can download them may have none.
type FoundService struct {
	Service   Service  `json:"service"`
	Models    []Option `json:"models"`
	Suggested string   `json:"suggested"`
}

// An Option is a model to pick.
type Option struct {
	Name string `json:"name"`
	// Destination is the host that text is sent to; it is empty for this computer.
	Destination string `json:"destination"`
	// Unsure is [Facts.Unsure].
	Unsure bool        `json:"unsure,omitzero"`
	Price  *chat.Price `json:"price,omitzero"`
	// Estimate is the price that Gander assumes, if the price is not known.
	Estimate *chat.Price `json:"estimate,omitzero"`
}

// A Form is what the user filled in to connect a service.
type Form struct {
	// Service is an id from [Registry.Services], or empty for a new address.
	Service string `json:"service"`
	Address string `json:"address"`
	// Protocol may be empty, which keeps the service's own.
	Protocol settings.Protocol `json:"protocol,omitzero"`
	// Key may be empty, which keeps the saved one.
	Key string `json:"key"`
	// Model names a model, for the servers that cannot list theirs.
	Model string `json:"model"`
}

// Detect finds the model servers that run on this computer.
func (r *Registry) Detect(ctx context.Context) []FoundService {
	ctx, cancel := context.WithTimeout(ctx, detectTimeout)
	defer cancel()
	services := r.Services()
	all := make([]FoundService, len(services))
	var probes sync.WaitGroup
	for i, service := range services {
		needsAccount := service.KeyURL != "" || service.Plan
		isLocalServer := service.Destination == "" && !service.Custom && service.ID != LocalID
		if isLocalServer && !needsAccount {
			// A server that fails to answer counts as not running.
			probes.Go(func() { all[i], _ = r.List(ctx, service.ID) })
		}
	}
	probes.Wait()
	return slices.DeleteFunc(all, func(found FoundService) bool { return found.Service.ID == "" })
}

// List asks a service for its models.
func (r *Registry) List(ctx context.Context, id string) (FoundService, error) {
	if agent, ok := r.Agent(id); ok {
		return agent.asFound(), nil
	}
	service, err := r.service(id)
	if err != nil {
		return FoundService{}, err
	}
	client, err := r.client(ctx, service, "")
	if err != nil {
		return FoundService{}, err
	}
	found, _, err := r.listModels(ctx, service, client, "")
	return found, err
}

// Connect tests a service, and saves it and its key only if they work.
func (r *Registry) Connect(ctx context.Context, form Form, meter Meter) (FoundService, error) {
	service, err := r.serviceFor(form)
	if err != nil {
		return FoundService{}, err
	}
	key := strings.TrimSpace(form.Key)
	named := strings.TrimSpace(form.Model)
	client, err := r.client(ctx, service, key)
	if err != nil {
		return FoundService{}, err
	}
	service.Connected = true
	service.Saved = true
	service.HasKey = service.HasKey || key != ""
	found, listed, err := r.listModels(ctx, service, client, named)
	if err != nil {
		return FoundService{}, err
	}
	p, _ := presetFor(service.ID)
	model := chat.Model{Provider: service.ID, Name: found.Suggested}
	test := meteredProvider{Registry: r, model: model, client: client, meter: meter}
	switch {
	case !listed:
		err = sendTestRequest(ctx, test)
	case p.KeyCheck != "":
		err = r.checkKey(ctx, service, key, p.KeyCheck)
	case p.List == listOpen:
		// Any other trouble may be that one model's, and the user has yet to pick theirs.
		refusal := sendTestRequest(ctx, test)
		if refusal != nil && chat.AsProblem(refusal).Remedy == chat.RemedyKey {
			err = refusal
		}
	}
	if err == nil && key != "" {
		err = r.secrets.Set(ctx, keyName(service), key)
	}
	if err != nil {
		return FoundService{}, err
	}
	return found, r.save(service, named, listed)
}

// save writes a service to the settings, with the model that the user named if the service has no list.
func (r *Registry) save(service Service, named string, listed bool) error {
	current := r.currentSettings()
	p, _ := presetFor(service.ID)
	edits := []settings.Edit{settings.ProviderKey(service.ID).BaseURL().Set(service.BaseURL)}
	if service.Protocol != cmp.Or(current.Providers[service.ID].Protocol, p.protocolAt(service.BaseURL)) {
		edits = append(edits, settings.ProviderKey(service.ID).Protocol().Set(service.Protocol))
	}
	if !listed && named != "" {
		model := current.Providers[service.ID].Models[named]
		edits = append(edits, settings.ProviderKey(service.ID).Model(named).Set(model))
	}
	return r.settings.Apply(edits...)
}

// Disconnect forgets a service and its key or sign-in, and deletes the models that Gander downloaded for it.
func (r *Registry) Disconnect(id string) error {
	current, err := r.settings.Read()
	if err != nil {
		return err
	}
	edits := []settings.Edit{settings.ProviderKey(id).Unset()}
	if current.Model.Provider == id {
		edits = append(edits, settings.ModelProviderKey.Unset(), settings.ModelNameKey.Unset())
	}
	if current.Interpreter.Provider == id {
		edits = append(edits, settings.InterpreterKey.Unset())
	}
	if id == LocalID {
		if err := r.local.Remove(); err != nil {
			return err
		}
	}
	signOutErr := r.signOut(r.describe(id, current))
	return errors.Join(r.secrets.Forget(keyPrefix(id)), r.settings.Apply(edits...), signOutErr)
}

// sendTestRequest asks a model for one word, which proves the key and the model's name.
func sendTestRequest(ctx context.Context, model provider.Provider) error {
	ctx, cancel := context.WithTimeout(ctx, testRequestTimeout)
	defer cancel()
	request := provider.Question(chat.PurposeTest, "This is a connection test. Answer with one word.", "Hello")
	request.MaxTokens = 16
	_, err := model.Reply(ctx, request, provider.DiscardDeltas)
	return err
}

// checkKey asks for a path that needs the key.
func (r *Registry) checkKey(ctx context.Context, service Service, key, path string) error {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	endpoint, err := r.endpoint(ctx, service, key)
	if err != nil {
		return err
	}
	body, err := wire.New(endpoint, r.http).Do(ctx, endpoint.BaseURL+path, nil)
	if err != nil {
		return err
	}
	return body.Close()
}

// listModels returns a service's models, and reports whether the service gave its own list. If it has none, the
// catalogue and the models that the user named take its place.
func (r *Registry) listModels(
	ctx context.Context,
	service Service,
	client provider.Client,
	named string,
) (_ FoundService, listed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	var listings []provider.Listing
	err = chat.NewProblem("problem.notAModelServer", "provider", service.Title)
	if !service.Named {
		listings, err = client.Models(ctx)
	}
	listed = err == nil
	if provider.HasNoList(err) {
		listings = r.fallbackListings(service, named)
	}
	if !listed && len(listings) == 0 {
		return FoundService{}, false, err
	}

	found := FoundService{Service: service, Models: r.options(service, listings)}
	p, _ := presetFor(service.ID)
	_, usual := p.catalogued()
	switch {
	case !listed && named != "":
		found.Suggested = named
	case len(found.Models) > 0:
		found.Suggested = p.suggest(found.Models, usual)
	case service.Protocol != settings.ProtocolOllama:
		return FoundService{}, false, chat.NewProblem("problem.noModels", "provider", service.Title)
	}
	return found, listed, nil
}

// options notes what the list says of each model, and leaves out those that are not for conversation.
func (r *Registry) options(service Service, listings []provider.Listing) (options []Option) {
	unfit := regexp.MustCompile(cannotChat)
	p, _ := presetFor(service.ID)
	current := r.currentSettings()
	for _, listing := range listings {
		if unfit.MatchString(listing.Name) && service.ID != LocalID {
			continue
		}
		model := chat.Model{Provider: service.ID, Name: listing.Name}
		r.mu.Lock()
		r.listed[model] = listing.Traits
		r.mu.Unlock()
		traits := r.completeTraits(p, service.BaseURL, listing.Name, r.reported(model, current))
		option := Option{Name: listing.Name, Destination: cmp.Or(traits.Relay, service.Destination)}
		option.Unsure = option.Destination == "" && !p.runsHere(listing.Name, traits)
		if traits.Price == nil {
			option.Estimate = new(r.RateOf(model, nil).Price)
		} else if option.Destination != "" {
			option.Price = traits.Price
		}
		options = append(options, option)
	}
	slices.SortFunc(options, func(a, b Option) int { return cmp.Compare(a.Name, b.Name) })
	return options
}
