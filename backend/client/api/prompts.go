package api

import (
	"errors"

	"gander/backend/agent/prompt"
	"gander/backend/host"
)

// Prompts lets the user word what Gander says to a model.
type Prompts struct{ host *host.Host }

// A Template is one of the texts that Gander says to a model.
type Template struct {
	Name prompt.Name `json:"name"`
	Text string      `json:"text"`
	// Own is set if the text is the user's version.
	Own bool `json:"own"`
}

// All lists the templates.
func (p Prompts) All() (all []Template, err error) {
	for _, name := range prompt.Names() {
		text, own, readErr := p.host.Prompts.Source(name)
		all = append(all, Template{Name: name, Text: text, Own: own})
		err = errors.Join(err, readErr)
	}
	return all, err
}

// Save keeps the user's version, or with no text brings Gander's back.
func (p Prompts) Save(name prompt.Name, text string) error { return p.host.Prompts.Save(name, text) }
