package modelservice

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/local"
	"gander/backend/model/provider"
	"gander/backend/model/provider/ollama"
	"gander/backend/platform/settings"
)

// LocalID is the service of the models that Gander runs itself.
const LocalID = "local"

// Measure gets llama.cpp, proves that it runs, and returns [local.Choices] with how fast each would be.
func (r *Registry) Measure(ctx context.Context) (choices []local.Download, err error) {
	_, err = r.runJob(ctx, func(ctx context.Context) (_ FoundService, err error) {
		choices, err = r.measure(ctx)
		return FoundService{}, err
	})
	return choices, err
}

func (r *Registry) measure(ctx context.Context) ([]local.Download, error) {
	if err := r.local.Install(ctx, r.beginStage(StageProgram)); err != nil {
		return nil, err
	}
	r.beginStage(StageSpeed)
	return r.local.Measure(ctx)
}

// Download fetches one of [local.Choices], and sets it up to run on this computer.
func (r *Registry) Download(ctx context.Context, name string) (FoundService, error) {
	return r.runJob(ctx, func(ctx context.Context) (FoundService, error) {
		// Nobody should wait for gigabytes that this computer cannot run.
		if _, err := r.measure(ctx); err != nil {
			return FoundService{}, err
		}
		file, err := r.local.Fetch(ctx, name, r.beginStage(StageModel))
		if err != nil {
			return FoundService{}, err
		}
		return r.saveLocalModel(ctx, name, file)
	})
}

// UseFile sets a GGUF file up to run on this computer. The file stays where it is.
func (r *Registry) UseFile(ctx context.Context, file string) (FoundService, error) {
	return r.runJob(ctx, func(ctx context.Context) (FoundService, error) {
		if err := local.Check(file); err != nil {
			return FoundService{}, err
		}
		if err := r.local.Install(ctx, r.beginStage(StageProgram)); err != nil {
			return FoundService{}, err
		}
		return r.saveLocalModel(ctx, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), file)
	})
}

// saveLocalModel saves a model once it has been seen to load.
func (r *Registry) saveLocalModel(ctx context.Context, name, file string) (FoundService, error) {
	r.beginStage(StageTrial)
	current := r.currentSettings()
	saved := current.Providers[LocalID].Models[name]
	saved.File = file
	err := r.local.Use(ctx, file, cmp.Or(saved.Window, local.DefaultWindow), func(client provider.Client) error {
		listings, err := client.Models(ctx)
		for _, listing := range listings {
			saved.Reported = listing.Traits
		}
		return err
	})
	if err != nil {
		return FoundService{}, err
	}
	if err := r.settings.Apply(settings.ProviderKey(LocalID).Model(name).Set(saved)); err != nil {
		return FoundService{}, err
	}
	return r.listSuggesting(ctx, LocalID, name)
}

// listSuggesting lists a service's models, and suggests the named one.
func (r *Registry) listSuggesting(ctx context.Context, id, suggested string) (FoundService, error) {
	found, err := r.List(ctx, id)
	for _, option := range found.Models {
		if strings.EqualFold(option.Name, suggested) || strings.EqualFold(option.Name, suggested+":latest") {
			found.Suggested = option.Name
		}
	}
	return found, err
}

// Pull has a connected Ollama download a model.
func (r *Registry) Pull(ctx context.Context, id, name string) (FoundService, error) {
	return r.runJob(ctx, func(ctx context.Context) (FoundService, error) {
		service, err := r.service(id)
		if err != nil {
			return FoundService{}, err
		}
		endpoint, err := r.endpoint(ctx, service, "")
		if err != nil {
			return FoundService{}, err
		}
		name = strings.TrimSpace(name)
		err = ollama.New(endpoint, r.http).Pull(ctx, name, r.beginStage(StageModel))
		if err != nil {
			return FoundService{}, err
		}
		return r.listSuggesting(ctx, id, name)
	})
}

// A localClient starts each model when it is asked.
type localClient struct{ *Registry }

// Reply implements [provider.Provider].
func (c localClient) Reply(
	ctx context.Context,
	request provider.Request,
	show func(chat.Delta),
) (reply chat.Reply, err error) {
	current, err := c.settings.Read()
	if err != nil {
		return chat.Reply{}, err
	}
	saved := current.Providers[LocalID].Models[request.Model.Name]
	if saved.File == "" {
		return chat.Reply{}, chat.NewProblem("problem.modelNotFound", "provider", "llama.cpp").Offer(chat.RemedyModel)
	}
	// Gander runs the weights itself, whatever the saved traits say.
	request.Traits.OwnWeights = true
	window := cmp.Or(saved.Window, local.DefaultWindow)
	err = c.local.Use(ctx, saved.File, window, func(client provider.Client) (err error) {
		reply, err = client.Reply(ctx, request, show)
		return err
	})
	return reply, err
}

// Models implements [provider.Client].
func (c localClient) Models(context.Context) (listings []provider.Listing, _ error) {
	current, err := c.settings.Read()
	for name, saved := range current.Providers[LocalID].Models {
		if saved.File != "" {
			listings = append(listings, provider.Listing{Name: name})
		}
	}
	return listings, err
}
