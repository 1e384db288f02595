package api

import (
	"context"
	"strings"

	"gander/backend/agent/classifier"
	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/host/session"
	"gander/backend/platform/network"
	"gander/backend/platform/settings"
	"gander/backend/platform/sharedfile"
	"gander/backend/platform/text"
	"gander/backend/safety/sandbox"
)

// Trust shows and changes what Gander may do unasked.
type Trust struct{ host *host.Host }

// Grants lists what the user has allowed for longer than one call.
func (t Trust) Grants() ([]chat.Grant, error) {
	grants, err := t.host.Grants.Read()
	return grants.All, err
}

// Revoke takes a grant back.
func (t Trust) Revoke(grant chat.Grant) error {
	return t.host.Grants.Revoke(func(other chat.Grant) bool { return other == grant })
}

// Activity returns the latest calls of all chats.
func (t Trust) Activity(count int) ([]session.ActivityItem, error) {
	return t.host.ChatList.Activity(max(count, 1))
}

// Confinement is which sandbox commands get on this computer.
type Confinement struct {
	Kind sandbox.Kind `json:"kind"`
	Why  string       `json:"why"`
}

// Confinement finds out which sandbox commands get.
func (t Trust) Confinement() Confinement { return Confinement(t.host.Gate.Sandbox()) }

// Checks is the form for the optional checks and the lists of hosts.
type Checks struct {
	Safety  settings.Safety `json:"safety"`
	Blocked string          `json:"blocked"`
	// The keys come empty, and one that goes back empty stays as it is.
	PromptKey  string `json:"promptKey"`
	CommandKey string `json:"commandKey"`
}

// Checks returns the form for the optional checks.
func (t Trust) Checks() (Checks, error) {
	current, err := t.host.Settings.Read()
	if err != nil {
		return Checks{}, err
	}
	raw, err := sharedfile.Read(t.host.Profile.BlockedFile())
	// A file that is no text blocks nothing, and so shows as empty.
	blocked, _ := text.Decode(raw)
	if current.Safety.Review.Rules == "" {
		current.Safety.Review.Rules = classifier.DefaultRules
	}
	return Checks{Safety: current.Safety, Blocked: blocked.Text}, err
}

// SetChecks saves the form for the optional checks.
func (t Trust) SetChecks(ctx context.Context, form Checks) error {
	keys := []string{form.PromptKey, form.CommandKey}
	for i, classifier := range []settings.Classifier{form.Safety.PromptClassifier, form.Safety.CommandClassifier} {
		if classifier.Enabled && !network.IsWebAddress(classifier.Endpoint) {
			return chat.NewProblem("problem.classifierAddress")
		}
		if key := strings.TrimSpace(keys[i]); key != "" {
			if err := t.host.Secrets.Set(ctx, classifier.KeyName(), key); err != nil {
				return err
			}
		}
	}
	replace := func([]byte) ([]byte, error) { return []byte(form.Blocked), nil }
	if err := sharedfile.Update(t.host.Profile.BlockedFile(), replace); err != nil {
		return err
	}
	return t.host.Settings.Apply(settings.SafetyKey.Set(form.Safety))
}
