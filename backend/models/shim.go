package models

import (
	"cmp"
	"context"

	"gander/backend/chat"
	"gander/backend/provider"
	"gander/backend/provider/toolshim"
	"gander/backend/settings"
)

// shimmed sends tools as text if the settings say so, or the server has refused them.
type shimmed struct {
	*Registry
	native provider.Provider
}

// Reply implements [provider.Provider].
func (s shimmed) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	chosen := s.Facts(request.Model).Tools
	if _, refused := s.toolless.Load(request.Model); chosen != settings.ToolsAsText && (chosen == settings.ToolsNative || !refused) {
		reply, err := s.native.Reply(ctx, request, show)
		if chosen == settings.ToolsNative || !chat.IsProblem(err, "problem.noTools") {
			return reply, err
		}
		s.toolless.Store(request.Model, true)
	}
	return toolshim.Shim{Inner: s.native, Interpret: func(ctx context.Context, question provider.Request) (chat.Reply, error) {
		current, _ := s.settings.Read() // then the chat's own model does it
		question.Model = cmp.Or(current.Interpreter, request.Model)
		interpreter, err := s.Provider(ctx, question.Model)
		if err != nil {
			return chat.Reply{}, err
		}
		return interpreter.Reply(ctx, question, func(chat.Delta) {})
	}}.Reply(ctx, request, show)
}

// Facts returns what the settings say of a model.
func (r *Registry) Facts(model chat.Model) settings.ModelFacts {
	current, _ := r.settings.Read() // an unreadable file says nothing
	return current.Providers[model.Provider].Models[model.Name]
}

// Correct saves what the user knows better.
func (r *Registry) Correct(model chat.Model, facts settings.ModelFacts) error {
	if facts.Window != 0 && facts.Window < leastWindow {
		return chat.NewProblem("problem.smallWindow")
	}
	r.Learn(model, 0)
	return r.settings.Apply(settings.Set(facts, "providers", model.Provider, "models", model.Name))
}
