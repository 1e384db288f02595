package modelservice

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

// Place returns the service that another app has under an id, at its usual address unless another is given.
// A service that Gander does not know needs its protocol. No request is sent.
func (r *Registry) Place(id, address string, protocol settings.Protocol) (Service, error) {
	current, err := r.settings.Read()
	if err != nil {
		return Service{}, err
	}
	p, known := presetFor(id)
	switch {
	case id == LocalID, !known && protocol == "", cmp.Or(address, p.Address) == "":
		return Service{}, chat.NewProblem("problem.moveNoSuchThing")
	case address == "", p.isOwnHostAlone(address):
		address = p.Address
	default:
		address, err = p.parseAddress(address, cmp.Or(protocol, p.Protocol))
		if err != nil {
			return Service{}, err
		}
	}
	service := r.serviceAt(id, address, current)
	service.Protocol = cmp.Or(protocol, service.Protocol)
	saved, isSaved := current.Providers[id]
	service.Saved = isSaved
	if isSaved && strings.TrimRight(cmp.Or(saved.BaseURL, p.Address), "/") != address {
		return Service{}, chat.NewProblem("problem.moveNameTaken")
	}
	return service, nil
}

// isOwnHostAlone reports whether an address names the service's own host, with no path.
func (p preset) isOwnHostAlone(address string) bool {
	given, err := url.Parse(strings.TrimRight(address, "/"))
	return err == nil && given.Path == "" && given.Host != "" && given.Host == hostOf(p.Address)
}

// Import saves a service from [Registry.Place] without testing it, with the windows of its models where they are known.
func (r *Registry) Import(service Service, windows map[string]int) error {
	var edits []settings.Edit
	for name, window := range windows {
		var model settings.SavedModel
		if window >= leastWindow {
			model.Window = window
		}
		edits = append(edits, settings.ProviderKey(service.ID).Model(name).Set(model))
	}
	if err := r.save(service, "", true); err != nil || edits == nil {
		return err
	}
	return r.settings.Apply(edits...)
}

// ImportKey saves a key for a service from [Registry.Place].
func (r *Registry) ImportKey(ctx context.Context, service Service, key string) error {
	return r.secrets.Set(ctx, keyName(service), strings.TrimSpace(key))
}
