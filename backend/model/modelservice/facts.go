package modelservice

import (
	"cmp"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/model/provider/ollama"
	"gander/backend/platform/network"
	"gander/backend/platform/settings"
)

const (
	// defaultWindow is assumed for a model whose window is not known.
	defaultWindow = 128_000
	leastWindow   = 1000
	// smallBelow is in billions of parameters. Below it, a model loses its way in a long prompt.
	smallBelow = 5
)

// Facts is all that is known of a model.
type Facts struct {
	Traits chat.Traits `json:"traits"`
	// Window is a guess, if the traits have none. A refusal corrects it.
	Window int  `json:"window"`
	Hosted bool `json:"hosted"`
	// Unsure is set if a program on this computer serves the model, and nothing shows whether that passes the text on.
	Unsure bool `json:"unsure,omitzero"`
	Small  bool `json:"small"`
	// Own is what the user has set.
	Own settings.Corrections `json:"own"`
}

// Facts returns all that is known of a model. It trusts the user, then the server, then the list of prices, then the
// catalogue.
func (r *Registry) Facts(model chat.Model) Facts {
	current := r.currentSettings()
	if current.Providers[model.Provider].Agent != nil {
		return Facts{Window: defaultWindow, Hosted: true, Own: settings.Corrections{OwnContext: true}}
	}
	p, _ := presetFor(model.Provider)
	address := p.address(current)
	saved := current.Providers[model.Provider].Models[model.Name]
	facts := Facts{Own: saved.Corrections}

	r.mu.Lock()
	learnt := r.learnt[model]
	r.mu.Unlock()
	corrected := chat.Traits{Window: saved.Window, Sees: saved.Sees, Price: saved.Price}
	traits := corrected.Or(r.completeTraits(p, address, model.Name, r.reported(model, current)))
	if traits.Price != nil && !traits.Price.Valid() {
		traits.Price = nil
	}
	if traits.Window <= 0 && cmp.Or(current.Providers[p.ID].Protocol, p.Protocol) == settings.ProtocolOllama {
		traits.Window = ollama.DefaultWindow
	}
	if learnt > 0 && (traits.Window <= 0 || learnt < traits.Window) {
		traits.Window = learnt
	}
	facts.Traits = traits
	facts.Window = cmp.Or(traits.Window, defaultWindow)
	facts.Hosted = !network.IsLocal(address) || traits.Relay != ""
	facts.Unsure = !facts.Hosted && !p.runsHere(model.Name, traits)
	facts.Small = *cmp.Or(saved.Small, new(isSmall(model.Name)))
	return facts
}

// completeTraits adds to what a server has said of a model: where its text goes, and what the list of prices and the
// catalogue know.
func (r *Registry) completeTraits(p preset, address, name string, traits chat.Traits) chat.Traits {
	traits.Relay = p.relayOf(address, name, traits)
	if p.Plan != nil || p.isFree(address, name, traits) || strings.HasSuffix(name, ":free") {
		traits = traits.Or(chat.Traits{Price: &chat.Price{}})
	}
	if !p.isAt(address) {
		return traits
	}
	priced := r.priced(p, name)
	traits = traits.Or(chat.Traits{Price: priced.Tariff(time.Now()).Price()}).Or(p.lookUp(name))
	// The catalogue's window comes first, since the list rounds some.
	return traits.Or(chat.Traits{Window: priced.Window})
}

// sizeInName matches a number of parameters, such as "8b". It does not match "A3B", the part of a larger model that is
// active.
var sizeInName = regexp.MustCompile(`(?i)(?:^|[^a-z0-9.]|[^a-z]e)(\d+(?:\.\d+)?)([bm])(?:$|[^a-z0-9])`)

func isSmall(name string) bool {
	match := sizeInName.FindStringSubmatch(name)
	if match == nil {
		return false
	}
	// The pattern matches only a decimal number.
	size, _ := strconv.ParseFloat(match[1], 64)
	if match[2] == "m" || match[2] == "M" {
		// A smaller number, as in "1M", is the size of a window.
		return size >= 100
	}
	return size < smallBelow
}

// Learn notes a window that a server has named. It lasts for this launch, since a local server can be started with
// another.
func (r *Registry) Learn(model chat.Model, tokens int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.learnt[model] = tokens
}

// Remember saves what a list said of a model which the user has picked.
func (r *Registry) Remember(model chat.Model) error {
	r.mu.Lock()
	traits := r.listed[model]
	r.mu.Unlock()
	current, err := r.settings.Read()
	if err != nil {
		return err
	}
	saved, connected := current.Providers[model.Provider]
	isNew := traits != (chat.Traits{}) && !reflect.DeepEqual(saved.Models[model.Name].Reported, traits)
	if !connected || !isNew {
		return nil
	}
	// No list says what a gateway's replies have shown.
	if !traits.OwnWeights {
		traits.Relay = cmp.Or(traits.Relay, saved.Models[model.Name].Reported.Relay)
	}
	return r.settings.Apply(settings.ProviderKey(model.Provider).Model(model.Name).Reported().Set(traits))
}

// Correct saves what the user knows better.
func (r *Registry) Correct(model chat.Model, own settings.Corrections) error {
	switch {
	case own.Window != 0 && own.Window < leastWindow:
		return chat.NewProblem("problem.smallWindow")
	case own.Price != nil && !own.Price.Valid():
		return chat.NewProblem("problem.price")
	}
	current, err := r.settings.Read()
	if err != nil {
		return err
	}
	r.Learn(model, 0)
	saved := current.Providers[model.Provider].Models[model.Name]
	saved.Corrections = own
	return r.settings.Apply(settings.ProviderKey(model.Provider).Model(model.Name).Set(saved))
}
