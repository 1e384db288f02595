// Package api holds the typed services that the interface calls. The window and
// "gander web" serve the same ones, and build/bindings writes their TypeScript.
package api

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"runtime/debug"
	"strings"

	// Unlike encoding/json, this writes a nil list as [], which the TypeScript types promise.
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"gander/backend/chat"
	"gander/backend/host"
)

// API is every service. Each exported method of a field can be called as
// "Field.Method". It may take a context first, and returns a value, an error, or both.
type API struct {
	Session     Session
	Chats       Chats
	Models      Models
	Extensions  Extensions
	Proposals   Proposals
	Apps        Apps
	Changes     Changes
	Trust       Trust
	Files       Files
	Memory      Memory
	Imports     Imports
	Recipes     Recipes
	Schedules   Schedules
	Skills      Skills
	Plugins     Plugins
	Prompts     Prompts
	Sharing     Sharing
	Diagnostics Diagnostics
	Spending    Spending
	Preferences Preferences
	Updates     Updates
	Doctor      Doctor
	Desktop     Desktop
}

// New returns the services of a host. native is nil when the interface is in a browser.
func New(h *host.Host, native Native) *API {
	return &API{
		Session:     Session{host: h, feed: newFeed(h.Events)},
		Chats:       Chats{h},
		Models:      Models{h},
		Extensions:  Extensions{h},
		Proposals:   Proposals{host: h, opened: &openedQueue{}},
		Apps:        Apps{h},
		Changes:     Changes{h},
		Trust:       Trust{h},
		Spending:    Spending{h},
		Files:       Files{h},
		Memory:      Memory{h},
		Imports:     Imports{h},
		Recipes:     Recipes{h},
		Schedules:   Schedules{host: h, native: native},
		Skills:      Skills{h},
		Plugins:     Plugins{h},
		Prompts:     Prompts{h},
		Sharing:     Sharing{h},
		Diagnostics: Diagnostics{h},
		Preferences: Preferences{h},
		Updates:     Updates{h},
		Doctor:      Doctor{h},
		Desktop:     Desktop{host: h, native: native},
	}
}

type response struct {
	Value   any           `json:"value,omitzero"`
	Problem *chat.Problem `json:"problem,omitzero"`
}

// Call runs a method on a JSON list of arguments, and answers with its value or
// its problem, in JSON. It always answers: under Wails a panic would leave the
// caller waiting for ever, and a value that cannot be encoded would end the app.
func (a *API) Call(ctx context.Context, method string, arguments []byte) []byte {
	value, err := a.invoke(ctx, method, arguments)
	var data []byte
	if err == nil {
		// A call's arguments are kept as the model wrote them, even with a name that stands twice.
		data, err = json.Marshal(
			response{Value: value},
			jsontext.AllowInvalidUTF8(true),
			jsontext.AllowDuplicateNames(true),
		)
	}
	if err != nil {
		// A problem holds only text, which can always be encoded.
		data, _ = json.Marshal(response{Problem: chat.AsProblem(err)}, jsontext.AllowInvalidUTF8(true))
	}
	return data
}

func (a *API) invoke(ctx context.Context, name string, arguments []byte) (value any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a call panicked", "method", name, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s: %v", name, cause)
		}
	}()
	var method reflect.Value
	serviceName, methodName, _ := strings.Cut(name, ".")
	if service := reflect.ValueOf(a).Elem().FieldByName(serviceName); service.IsValid() {
		method = service.MethodByName(methodName)
	}
	if !method.IsValid() {
		return nil, fmt.Errorf("there is no method %q", name)
	}
	in, err := decodeArguments(ctx, method.Type(), arguments)
	if err != nil {
		return nil, fmt.Errorf("the arguments of %s: %w", name, err)
	}
	for _, out := range method.Call(in) {
		if out.Type() != reflect.TypeFor[error]() {
			value = out.Interface()
		} else if !out.IsNil() {
			err, _ = reflect.TypeAssert[error](out)
		}
	}
	return value, err
}

func decodeArguments(ctx context.Context, method reflect.Type, arguments []byte) ([]reflect.Value, error) {
	var given []jsontext.Value
	if err := json.Unmarshal(arguments, &given, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	var in []reflect.Value
	if method.NumIn() > 0 && method.In(0) == reflect.TypeFor[context.Context]() {
		in = append(in, reflect.ValueOf(ctx))
	}
	if len(in)+len(given) != method.NumIn() {
		return nil, errors.New("there are too many or too few")
	}
	for _, raw := range given {
		argument := reflect.New(method.In(len(in)))
		if err := json.Unmarshal(raw, argument.Interface(), jsontext.AllowInvalidUTF8(true)); err != nil {
			return nil, err
		}
		in = append(in, argument.Elem())
	}
	return in, nil
}
