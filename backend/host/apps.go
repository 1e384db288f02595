package host

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"gander/backend/agent/gate"
	"gander/backend/chat"
	"gander/backend/extension/appframe"
	"gander/backend/extension/tool"
)

const (
	// A page that is reloaded closes none, so the oldest make room.
	maxOpenApps = 32
	// More than this many calls of one app at once are refused, so that it cannot bury the chat in dialogs.
	maxAppCalls = 8
)

// Apps shows the pages that extensions bring for their results, and takes the calls that those make.
type Apps struct {
	host   *Host
	frames appframe.Server

	mu   sync.Mutex
	open []*openApp // oldest first
}

type openApp struct {
	chat.App
	id, chatID string
	life       context.Context
	end        context.CancelFunc
	calls      chan struct{}
}

// An AppView is all that the interface needs to show an app.
type AppView struct {
	ID      string `json:"id"`
	Address string `json:"address"` // of its frame
	// Hosts are those that it may reach.
	Hosts  []string        `json:"hosts"`
	Result json.RawMessage `json:"result"` // as MCP writes it
}

// Open gets the app of a call's result ready to be shown, until Close.
func (a *Apps) Open(ctx context.Context, chatID, callID string) (AppView, error) {
	view, err := a.host.Chats.View(chatID)
	i := slices.IndexFunc(
		view.Entries,
		func(e chat.Entry) bool { return e.Result != nil && e.Result.CallID == callID && e.Result.App != nil },
	)
	if i < 0 {
		return AppView{}, errors.Join(err, errors.New("the call has no app"))
	}
	app := &openApp{
		App:    *view.Entries[i].Result.App,
		id:     chat.NewID(),
		chatID: chatID,
		calls:  make(chan struct{}, maxAppCalls),
	}
	result, err := a.host.Chats.Attachment(chatID, chat.AppFile(callID))
	if err != nil {
		return AppView{}, err
	}
	page, err := a.host.Extensions.AppPage(ctx, view.Summary, app.App)
	if err != nil {
		return AppView{}, err
	}
	return a.show(app, page, result)
}

// OpenSmall does the same for an app that the model has written, which can call nothing.
func (a *Apps) OpenSmall(name string) (AppView, error) {
	page, err := a.host.SmallApps.Open(name)
	if err != nil {
		return AppView{}, err
	}
	return a.show(&openApp{id: chat.NewID()}, appframe.Page{HTML: page}, json.RawMessage("null"))
}

func (a *Apps) show(app *openApp, page appframe.Page, result json.RawMessage) (AppView, error) {
	app.life, app.end = context.WithCancel(a.host.Chats.life)
	address, err := a.frames.Serve(app.life, page)

	a.mu.Lock()
	defer a.mu.Unlock()
	a.open = append(a.open, app)
	if len(a.open) > maxOpenApps {
		a.open[0].end()
		a.open = slices.Delete(a.open, 0, 1)
	}
	return AppView{app.id, address, page.Domains.Hosts(), result}, err
}

// Close ends an app's calls, and withdraws their dialogs.
func (a *Apps) Close(id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.open = slices.DeleteFunc(a.open, func(app *openApp) bool {
		if app.id == id {
			app.end()
		}
		return app.id == id
	})
}

func (a *Apps) find(id string) *openApp {
	a.mu.Lock()
	defer a.mu.Unlock()
	if i := slices.IndexFunc(a.open, func(app *openApp) bool { return app.id == id }); i >= 0 {
		return a.open[i]
	}
	return nil
}

// Call passes an app's call through the gate, and returns the result as MCP writes it.
func (a *Apps) Call(id, name string, arguments json.RawMessage) (result json.RawMessage, err error) {
	app := a.find(id)
	if app == nil {
		return nil, errors.New("the app has been closed")
	}
	select {
	case app.calls <- struct{}{}:
		defer func() { <-app.calls }()
	default:
		return nil, errors.New("the app makes too many calls at once")
	}
	err = a.host.Chats.wait(func() error {
		return a.host.Chats.with(app.chatID, func(o *session) (err error) {
			result, err = a.pass(o, app, name, arguments)
			return err
		})
	})
	return result, err
}

func (a *Apps) pass(o *session, app *openApp, name string, arguments json.RawMessage) (json.RawMessage, error) {
	summary := o.Summary()
	called, err := a.host.Extensions.AppTool(app.life, summary, app.App, name)
	if err != nil {
		return nil, err
	}
	g := a.host.gate(
		hookRunner{a.host, o, o.id, a.host.contextFor(summary.Folder)},
		summary,
		0,
		tool.NewSet([]tool.Tool{called}),
	)
	call := chat.Call{ID: chat.NewCallID(), Tool: called.Name, Arguments: arguments}
	call.Action = g.Describe(call)
	// Apps poll, so only a call that may change something goes into the history.
	if called.ReadOnly {
		g.Chat = unseen{o}
		_, whole := g.RunForApp(app.life, call)
		return whole, nil
	}
	opening := []chat.Entry{{AppCall: &call}}
	if err := o.Record(opening...); err != nil {
		return nil, err
	}
	g.Set.Seq = opening[0].Seq
	result, whole := g.RunForApp(app.life, call)
	return whole, o.Record(append([]chat.Entry{{Result: &result}}, o.changedIn(g.Set.Seq)...)...)
}

// unseen is a chat in which a call leaves no trace.
type unseen struct{ gate.Chat }

func (unseen) Progress(chat.Progress) {}

func (unseen) Record(...chat.Entry) error { return nil }

func (unseen) Attach(string, []byte) (string, error) { return "", errors.ErrUnsupported }
