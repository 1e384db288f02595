// Package prices knows what hosted models cost. Its list is that of Pydantic's genai-prices project:
// one ships with Gander, and the user can fetch a newer one.
package prices

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// A List holds the prices of several services, in the form in which they are published.
type List struct {
	// Date is when it was fetched.
	Date     time.Time `json:"date"`
	Services []service `json:"providers"`
}

type service struct {
	ID string `json:"id"`
	// Fallbacks are the services whose prices hold for the models that this one does not list.
	Fallbacks []string `json:"fallback_model_providers,omitempty"`
	// Models are tried in order.
	Models []Model `json:"models"`
}

// A Model is an entry of the list, which may stand for several names.
type Model struct {
	ID         string   `json:"id"`
	Match      pattern  `json:"match"`
	Window     int      `json:"context_window,omitzero"`
	Deprecated bool     `json:"deprecated,omitzero"`
	Prices     schedule `json:"prices"`
}

// Find returns the entry for a model's name at a service. It is the zero value, which has no price, if there is none.
func (l *List) Find(serviceID, name string) Model {
	name = strings.ToLower(name)
	for _, id := range append([]string{serviceID}, l.service(serviceID).Fallbacks...) {
		for _, model := range l.service(id).Models {
			if model.Match.matches(name) {
				return model
			}
		}
	}
	return Model{}
}

// Current returns the ids of a service's models, without those that are being retired.
func (l *List) Current(serviceID string) []string {
	var ids []string
	for _, model := range l.service(serviceID).Models {
		if !model.Deprecated {
			ids = append(ids, model.ID)
		}
	}
	return ids
}

func (l *List) service(id string) service {
	if i := slices.IndexFunc(l.Services, func(s service) bool { return s.ID == id }); i >= 0 {
		return l.Services[i]
	}
	return service{ID: id}
}

// decodeAnswer reads the wanted services from what the publisher sends. A fault in another one does not matter.
func decodeAnswer(data []byte, wanted []string) (*List, error) {
	var answer struct{ Providers []json.RawMessage }
	var err error
	// The publisher's older form is a bare array.
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		err = json.Unmarshal(data, &answer.Providers)
	} else {
		err = json.Unmarshal(data, &answer)
	}
	if err != nil {
		return nil, err
	}
	list := &List{}
	for _, raw := range answer.Providers {
		var head struct{ ID string }
		err := json.Unmarshal(raw, &head)
		if err != nil || !slices.Contains(wanted, head.ID) {
			continue
		}
		var s service
		if err := json.Unmarshal(raw, &s); err != nil {
			return nil, err
		}
		list.Services = append(list.Services, s)
	}
	return list, nil
}

// encode writes a model on each line, so that two lists can be compared.
func (l *List) encode() ([]byte, error) {
	data, err := json.Marshal(l)
	data = bytes.ReplaceAll(data, []byte(`{"id":`), []byte("\n"+`{"id":`))
	return append(data, '\n'), err
}
