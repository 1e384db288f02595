// Package apps shows the pages that extensions bring for their results, and the small apps that a model has written.
// It also takes the calls that such a page makes.
package apps

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/extension/appframe"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/library/smallapp"
	"gander/backend/platform/background"
)

const (
	// A window that is reloaded closes none of its apps, so beyond this number the oldest make room.
	maxOpen = 32
	// More than this many calls of one app at once are refused, so that it cannot bury the chat in dialogs.
	maxCalls = 8
)

// Deps are what a viewer needs.
type Deps struct {
	Chats      *session.Chats
	Tasks      *tasks.Runner
	Extensions *extension.Manager
	SmallApps  smallapp.Store
	Jobs       *background.Group
}

// A Viewer serves the apps that are open.
type Viewer struct {
	deps   Deps
	frames appframe.Server

	mu sync.Mutex
	// open has the oldest app first.
	open []*openApp
}

// NewViewer returns a viewer. It listens on no port until an app is opened.
func NewViewer(deps Deps) *Viewer { return &Viewer{deps: deps} }

type openApp struct {
	chat.App
	id     string
	chatID string
	// ctx ends when the app is closed.
	ctx    context.Context
	cancel context.CancelFunc
	// calls is the semaphore for the app's calls. It is nil for an app that may make none.
	calls chan struct{}
}

// An AppView is all that the interface needs to show an app.
type AppView struct {
	ID string `json:"id"`
	// Address is that of the app's frame.
	Address string `json:"address"`
	// Hosts are those that the app may reach.
	Hosts []string `json:"hosts"`
	// Result is the result of the call that brought the app, as MCP writes it.
	Result json.RawMessage `json:"result"`
}

// Open serves the app of a call's result, until [Viewer.CloseApp].
func (v *Viewer) Open(ctx context.Context, chatID, callID string) (AppView, error) {
	view, err := v.deps.Chats.View(chatID)
	i := slices.IndexFunc(view.Entries, func(entry chat.Entry) bool {
		return entry.Result != nil && entry.Result.CallID == callID && entry.Result.App != nil
	})
	if i < 0 {
		return AppView{}, errors.Join(err, errors.New("the call has no app"))
	}
	app := &openApp{
		App:    *view.Entries[i].Result.App,
		id:     chat.NewID(),
		chatID: chatID,
		calls:  make(chan struct{}, maxCalls),
	}
	result, err := v.deps.Chats.Attachment(chatID, chat.AppFile(callID))
	if err != nil {
		return AppView{}, err
	}
	page, err := v.deps.Extensions.AppPage(ctx, view.Summary, app.App)
	if err != nil {
		return AppView{}, err
	}
	return v.serve(app, page, result)
}

// OpenSmall serves an app that a model has written, which can call nothing.
func (v *Viewer) OpenSmall(name string) (AppView, error) {
	page, err := v.deps.SmallApps.Open(name)
	if err != nil {
		return AppView{}, err
	}
	return v.serve(&openApp{id: chat.NewID()}, appframe.Page{HTML: page}, json.RawMessage("null"))
}

func (v *Viewer) serve(app *openApp, page appframe.Page, result json.RawMessage) (AppView, error) {
	app.ctx, app.cancel = context.WithCancel(v.deps.Jobs.Context())
	address, err := v.frames.Serve(app.ctx, page)

	v.mu.Lock()
	defer v.mu.Unlock()
	v.open = append(v.open, app)
	if len(v.open) > maxOpen {
		v.closeLocked(0)
	}
	return AppView{ID: app.id, Address: address, Hosts: page.Domains.Hosts(), Result: result}, err
}

// CloseApp ends an app's calls, and withdraws their dialogs.
func (v *Viewer) CloseApp(id string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if i := v.indexLocked(id); i >= 0 {
		v.closeLocked(i)
	}
}

// Close stops serving apps.
func (v *Viewer) Close() { v.frames.Close() }

func (v *Viewer) closeLocked(i int) {
	v.open[i].cancel()
	v.open = slices.Delete(v.open, i, i+1)
}

func (v *Viewer) indexLocked(id string) int {
	return slices.IndexFunc(v.open, func(app *openApp) bool { return app.id == id })
}

func (v *Viewer) find(id string) *openApp {
	v.mu.Lock()
	defer v.mu.Unlock()
	if i := v.indexLocked(id); i >= 0 {
		return v.open[i]
	}
	return nil
}

// Call passes an app's call through the gate, and returns the result as MCP writes it.
func (v *Viewer) Call(id, toolName string, input json.RawMessage) (json.RawMessage, error) {
	app := v.find(id)
	if app == nil {
		return nil, errors.New("the app has been closed")
	}
	select {
	case app.calls <- struct{}{}:
		defer func() { <-app.calls }()
	default:
		return nil, errors.New("the app makes too many calls at once")
	}
	var result json.RawMessage
	err := v.deps.Jobs.Do(func() (err error) {
		result, err = v.deps.Tasks.CallForApp(app.ctx, app.chatID, app.App, toolName, input)
		return err
	})
	return result, err
}
