package modelservice

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/toolshim"
	"gander/backend/platform/settings"
)

// A Meter wraps each request that really goes out. It may refuse to send it.
type Meter func(request provider.Request, send func() (chat.Reply, error)) (chat.Reply, error)

// Provider returns the provider that serves a model, with its tools as text if it cannot call them.
func (r *Registry) Provider(ctx context.Context, model chat.Model, meter Meter) (provider.Provider, error) {
	if agent, ok := r.Agent(model.Provider); ok {
		return nil, agent.cannotAnswer()
	}
	service, err := r.service(model.Provider)
	if err != nil {
		return nil, err
	}
	client, err := r.client(ctx, service, "")
	return shimmedProvider{
		meteredProvider: meteredProvider{Registry: r, model: model, client: client, meter: meter},
	}, err
}

// meteredProvider fills in a request's model and traits, and passes the request through the meter.
type meteredProvider struct {
	*Registry
	model  chat.Model
	client provider.Client
	meter  Meter
}

// Reply implements [provider.Provider].
func (m meteredProvider) Reply(
	ctx context.Context,
	request provider.Request,
	show func(chat.Delta),
) (chat.Reply, error) {
	request.Model = m.model
	request.Traits = m.Facts(m.model).Traits
	var upstream string
	request.Relayed = func(address string) { upstream = address }
	return m.meter(request, func() (chat.Reply, error) {
		reply, err := m.client.Reply(ctx, request, show)
		// This comes before the meter books the request, which a gateway has not served for free.
		m.noteRelay(m.model, upstream, reply.Usage.Billed > 0)
		return reply, err
	})
}

// shimmedProvider sends tools as text if the settings or the server's list say so, or the server has refused them.
type shimmedProvider struct{ meteredProvider }

// Reply implements [provider.Provider].
func (s shimmedProvider) Reply(
	ctx context.Context,
	request provider.Request,
	show func(chat.Delta),
) (chat.Reply, error) {
	if !s.SendsToolsAsText(s.model) {
		reply, err := s.meteredProvider.Reply(ctx, request, show)
		if s.Facts(s.model).Own.Tools == settings.ToolsNative || !chat.IsProblem(err, "problem.noTools") {
			return reply, err
		}
		s.toolless.Store(s.model, true)
	}
	return toolshim.Shim{Inner: s.meteredProvider, Interpret: s.interpret}.Reply(ctx, request, show)
}

// SendsToolsAsText reports whether a model's tools and their results go as plain text, which holds no pictures.
func (r *Registry) SendsToolsAsText(model chat.Model) bool {
	facts := r.Facts(model)
	if facts.Own.Tools == settings.ToolsNative {
		return false
	}
	_, refused := r.toolless.Load(model)
	return refused || facts.Own.Tools == settings.ToolsAsText || !chat.TrueOrUnknown(facts.Traits.Calls)
}

func (s shimmedProvider) interpret(ctx context.Context, question provider.Request) (chat.Reply, error) {
	interpreter, err := s.Provider(ctx, s.interpreterFor(s.model), s.meter)
	if err != nil {
		return chat.Reply{}, err
	}
	return interpreter.Reply(ctx, question, provider.DiscardDeltas)
}

// interpreterFor returns the user's choice, else a model on this computer, else the model itself.
func (r *Registry) interpreterFor(model chat.Model) chat.Model {
	current := r.currentSettings()
	candidates := []chat.Model{model}
	for _, name := range slices.Sorted(maps.Keys(current.Providers[LocalID].Models)) {
		candidates = append(candidates, chat.Model{Provider: LocalID, Name: name})
	}
	candidates = append(candidates, current.Model)
	isLocal := func(other chat.Model) bool { return other.Name != "" && !r.Facts(other).Hosted }
	if i := slices.IndexFunc(candidates, isLocal); i >= 0 {
		model = candidates[i]
	}
	return cmp.Or(current.Interpreter, model)
}
