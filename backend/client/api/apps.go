package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"gander/backend/host"
	"gander/backend/host/apps"
	"gander/backend/host/tasks"
	"gander/backend/library/smallapp"
)

// Apps serves the pages that extensions bring; see [apps.Viewer].
type Apps struct{ host *host.Host }

// Open gets the app of a call's result ready to be shown.
func (a Apps) Open(ctx context.Context, chatID, callID string) (apps.AppView, error) {
	return a.host.Apps.Open(ctx, chatID, callID)
}

// Call passes an app's call through the gate.
func (a Apps) Call(id, tool string, input json.RawMessage) (json.RawMessage, error) {
	if !bytes.HasPrefix(input, []byte("{")) || len(input) > tasks.MaxPromptBytes {
		return nil, errors.New("the arguments are not an object within the limit of 8 MB")
	}
	return a.host.Apps.Call(id, tool, input)
}

// Close ends an app's calls.
func (a Apps) Close(id string) { a.host.Apps.CloseApp(id) }

// Small lists the apps that the model has written.
func (a Apps) Small() []smallapp.App { return a.host.SmallApps.All() }

// OpenSmall gets a small app ready to be shown, until Close.
func (a Apps) OpenSmall(name string) (apps.AppView, error) { return a.host.Apps.OpenSmall(name) }

// KeepSmall stores what the user has entered into a small app, and drops what they have taken out.
func (a Apps) KeepSmall(name string, set map[string]string, dropped []string) error {
	return a.host.SmallApps.Keep(name, set, dropped)
}

// RevertSmall swaps a small app with its previous version.
func (a Apps) RevertSmall(name string) error { return a.host.SmallApps.Revert(name) }

// RemoveSmall deletes a small app.
func (a Apps) RemoveSmall(name string) error { return a.host.SmallApps.Remove(name) }
