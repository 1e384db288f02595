// Package proposal reads extensions as they are handed around: a command, a README's JSON, a link, a
// bundle, a listing or another app's settings. It shows each first, and adds one only when it is accepted.
package proposal

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/bundle"
	"gander/backend/extension/launch"
	"gander/backend/platform/download"
	"gander/backend/platform/settings"
)

// A Proposal is an extension for the user to look at. It shows all that would run.
// In its command, address and variables, ${input:NAME} stands for what the user enters.
type Proposal struct {
	// ID changes with anything in the proposal, so a yes covers only what was shown.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Origin is the app that it was found in, if any.
	Origin    string       `json:"origin"`
	Command   []string     `json:"command"`
	Address   string       `json:"address"`
	Variables []chat.Field `json:"variables"`
	Inputs    []chat.Input `json:"inputs"`
	// Given holds the secret inputs whose values came with it, as they are shown. Those of the user's
	// other apps are dots. Any others are in plain sight, or a stranger could hide a command in one.
	Given map[string]string `json:"given"`

	Listing *Listing `json:"listing,omitzero"`
	// Seal is set for a bundle.
	Seal *Seal `json:"seal,omitzero"`
	// Download is set if there is a bundle to fetch first, which is then proposed in its turn.
	Download string `json:"download"`
	// Installs names the runtime that it needs and Gander would install.
	Installs string `json:"installs"`
	// Access is what its program would reach, and Screen whether it could open windows.
	Access launch.Access `json:"access,omitzero"`
	Screen bool          `json:"screen"`

	entry  settings.Extension
	given  map[string]string
	bundle *bundle.Bundle
	file   download.File
}

// A Seal is what a bundle's signature says. Signer is empty if there is none.
type Seal struct {
	Signer string `json:"signer"`
	// Trusted means that this computer's certificates vouch for the name.
	Trusted bool `json:"trusted"`
}

// propose makes a proposal from an entry with slots. A slot that no input describes is asked for as text.
func propose(entry settings.Extension, inputs []chat.Input, given map[string]string) Proposal {
	p := Proposal{Name: entry.Name, Address: entry.URI, Inputs: inputs, Given: given, entry: entry, given: given}
	if entry.Cmd != "" {
		p.Command = append([]string{entry.Cmd}, entry.Args...)
	}
	if entry.Cwd != "" && entry.Bundle == "" {
		p.Variables = append(p.Variables, chat.Field{Label: "cwd", Value: entry.Cwd})
	}
	if entry.ClientID != "" || len(entry.Scopes) > 0 {
		signIn := strings.Join(append([]string{entry.ClientID}, entry.Scopes...), " ")
		p.Variables = append(p.Variables, chat.Field{Label: "sign-in", Value: signIn})
	}
	for _, values := range []map[string]string{entry.Envs, entry.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			p.Variables = append(p.Variables, chat.Field{Label: name, Value: values[name]})
		}
	}
	// The entry holds only text, so it can be encoded.
	written, _ := json.Marshal(entry)
	for _, name := range slotsIn(string(written)) {
		if !slices.ContainsFunc(p.Inputs, func(input chat.Input) bool { return input.Name == name }) {
			p.Inputs = append(p.Inputs, chat.Input{Name: name, Kind: kindByName(name), Label: name, Required: true})
		}
	}
	p.identify("")
	return p
}

// identify sets the proposal's ID from all that it shows, and from any further content.
func (p *Proposal) identify(content string) {
	// All of these hold only text, so they can be encoded.
	shown, _ := json.Marshal([]any{p, p.entry, content})
	p.ID = fmt.Sprintf("%.8x", sha256.Sum256(shown))
}

// foundIn marks a proposal as coming from another app, and masks the secrets that it brings from there.
func (p *Proposal) foundIn(app string) {
	p.Origin = app
	p.Given = maps.Clone(p.given)
	for name := range p.Given {
		p.Given[name] = "••••"
	}
	p.identify("")
}
