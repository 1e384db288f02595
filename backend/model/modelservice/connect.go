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
	detectLimit = 2 * time.Second
	listLimit   = 30 * time.Second
	greetLimit  = 2 * time.Minute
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
	// Estimate is what Gander reckons with, if the price is not known.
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
	ctx, cancel := context.WithTimeout(ctx, detectLimit)
	defer cancel()
	services := r.Services()
	offers := make([]FoundService, len(services))
	var probes sync.WaitGroup
	for i, service := range services {
		if service.KeyURL == "" && !service.Plan && !service.Custom && service.Destination == "" &&
			service.ID != LocalID {
			probes.Go(func() { offers[i], _ = r.List(ctx, service.ID) }) // one that fails is not there
		}
	}
	probes.Wait()
	return slices.DeleteFunc(offers, func(offer FoundService) bool { return offer.Service.ID == "" })
}

// List asks a service for its models.
func (r *Registry) List(ctx context.Context, id string) (FoundService, error) {
	if agent, ok := r.Agent(id); ok {
		return agent.offer(), nil
	}
	service, err := r.service(id)
	if err != nil {
		return FoundService{}, err
	}
	client, err := r.client(ctx, service, "")
	if err != nil {
		return FoundService{}, err
	}
	offer, _, err := r.offer(ctx, service, client, "")
	return offer, err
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
	offer, listed, err := r.offer(ctx, service, client, named)
	if err != nil {
		return FoundService{}, err
	}
	p, _ := presetFor(service.ID)
	test := metered{r, chat.Model{Provider: service.ID, Name: offer.Suggested}, client, meter}
	switch {
	case !listed:
		err = greet(ctx, test)
	case p.KeyCheck != "":
		err = r.probe(ctx, service, key, p.KeyCheck)
	case p.List == listOpen:
		// Any other trouble may be that one model's, and the user has yet to pick theirs.
		if refusal := greet(ctx, test); refusal != nil && chat.AsProblem(refusal).Remedy == chat.RemedyKey {
			err = refusal
		}
	}
	if err == nil && key != "" {
		err = r.secrets.Set(ctx, keyName(service), key)
	}
	if err != nil {
		return FoundService{}, err
	}
	return offer, r.save(service, named, listed)
}

func (r *Registry) save(service Service, named string, listed bool) error {
	current, _ := r.settings.Read() // Apply reports an unreadable file
	p, _ := presetFor(service.ID)
	edits := []settings.Edit{settings.ProviderKey(service.ID).BaseURL().Set(service.BaseURL)}
	if service.Protocol != cmp.Or(current.Providers[service.ID].Protocol, p.protocolAt(service.BaseURL)) {
		edits = append(edits, settings.ProviderKey(service.ID).Protocol().Set(service.Protocol))
	}
	if !listed && named != "" {
		edits = append(
			edits,
			settings.ProviderKey(service.ID).Model(named).Set(current.Providers[service.ID].Models[named]),
		)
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

func greet(ctx context.Context, model provider.Provider) error {
	ctx, cancel := context.WithTimeout(ctx, greetLimit)
	defer cancel()
	request := provider.Question(chat.PurposeTest, "This is a connection test. Answer with one word.", "Hello")
	request.MaxTokens = 16
	_, err := model.Reply(ctx, request, provider.DiscardDeltas)
	return err
}

func (r *Registry) probe(ctx context.Context, service Service, key, path string) error {
	ctx, cancel := context.WithTimeout(ctx, listLimit)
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

// offer reports whether the service gave its own list. If it has none, the catalogue and the models that the user named stand in.
func (r *Registry) offer(
	ctx context.Context,
	service Service,
	client provider.Client,
	named string,
) (_ FoundService, listed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, listLimit)
	defer cancel()
	var listings []provider.Listing
	err = chat.NewProblem("problem.notAModelServer", "provider", service.Title)
	if !service.Named {
		listings, err = client.Models(ctx)
	}
	listed = err == nil
	if provider.HasNoList(err) {
		listings = r.standIns(service, named)
	}
	if !listed && len(listings) == 0 {
		return FoundService{}, false, err
	}

	offer := FoundService{Service: service, Models: r.options(service, listings)}
	p, _ := presetFor(service.ID)
	switch _, usual := p.catalogued(); {
	case !listed && named != "":
		offer.Suggested = named
	case len(offer.Models) > 0:
		offer.Suggested = p.suggest(offer.Models, usual)
	case service.Protocol != settings.ProtocolOllama:
		return FoundService{}, false, chat.NewProblem("problem.noModels", "provider", service.Title)
	}
	return offer, listed, nil
}

// options notes what the list says of each model, and leaves out those that are not for conversation.
func (r *Registry) options(service Service, listings []provider.Listing) (options []Option) {
	unfit := regexp.MustCompile(cannotChat)
	p, _ := presetFor(service.ID)
	current, _ := r.settings.Read() // then only the list is known
	for _, listing := range listings {
		if unfit.MatchString(listing.Name) && service.ID != LocalID {
			continue
		}
		model := chat.Model{Provider: service.ID, Name: listing.Name}
		r.mu.Lock()
		r.listed[model] = listing.Traits
		r.mu.Unlock()
		traits := r.complete(p, service.BaseURL, listing.Name, r.reported(model, current))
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
