// Package app is the window. It is the only package that knows of Wails.
package app

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	goruntime "runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"gander/assets"
	"gander/backend/client/api"
	"gander/backend/extension/proposal"
	"gander/backend/host"
	"gander/backend/platform/autostart"
	"gander/backend/platform/locale"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
)

// Bridge is the one thing that Wails binds; [api.API.Call] says why.
type Bridge struct{ services *api.API }

// Call runs a method of the services.
func (b *Bridge) Call(method, arguments string) string {
	return string(b.services.Call(context.Background(), method, []byte(arguments)))
}

type window struct {
	host *host.Host
	// ctx is Wails' handle on the window; started is closed once it is set.
	ctx     context.Context
	started chan struct{}

	// notifications sets notifications up the first time, and returns how that went.
	notifications func() error
	// quitting is set by the menu's Quit, to tell that from a click on the close button.
	quitting atomic.Bool
}

// WantsWindow reports whether a command line is for the window: it is empty, or begins with a link or a file for it.
func WantsWindow(arguments []string) bool {
	if len(arguments) == 0 || arguments[0] == autostart.Flag || isFromNotification(arguments) {
		return true
	}
	_, opened := proposal.Opened(arguments[0], "")
	return opened
}

// isFromNotification reports whether Windows has started Gander for a click on a notification.
// It adds this switch to the command that Wails has registered, which may end in "%1".
func isFromNotification(arguments []string) bool {
	return slices.Equal(arguments, []string{"-Embedding"}) || slices.Equal(arguments, []string{"%1", "-Embedding"})
}

// Run opens the window, and returns when it has closed.
func Run(interfaceFiles fs.FS) error {
	if err := prepareWebview(); err != nil {
		return err
	}
	where, err := profile.Current()
	if err != nil {
		return err
	}
	// Wails runs this function to write bindings too, and a second launch gets this far: neither may touch the chats.
	h := host.New(host.Options{Profile: where, Keychain: secret.SystemKeychain{}, Audience: host.Window})
	h.KeepLog()
	w := &window{host: h, started: make(chan struct{})}
	w.notifications = sync.OnceValue(w.startNotifications)
	// An unreadable file yields the defaults, and the page reports it.
	saved, _ := h.Settings.Read()
	locale.Speak(saved.Language)
	services := api.New(h, w)
	// Without a working folder, a relative path is reported as missing.
	here, _ := os.Getwd()
	services.Open(here, os.Args[1:]...)
	open := func(argument string) {
		services.Open(here, argument)
		w.raise()
	}
	width, height, state := startingSize(saved.Window)
	followSystem()

	return wails.Run(&options.App{
		Title:            "Gander",
		Width:            width,
		Height:           height,
		WindowStartState: state,
		StartHidden:      slices.Contains(os.Args, autostart.Flag),
		// On macOS every app stays open when its window is closed.
		HideWindowOnClose: goruntime.GOOS == "darwin",
		MinWidth:          minWidth,
		MinHeight:         minHeight,
		BackgroundColour:  background(saved.Theme),
		AssetServer:       &assetserver.Options{Assets: interfaceFiles, Middleware: hideChannel},
		Bind:              []any{&Bridge{services: services}},
		Menu:              w.menu(),
		// The menu is on, since people paste with the mouse.
		EnableDefaultContextMenu: true,
		DragAndDrop:              &options.DragAndDrop{EnableFileDrop: true},
		OnStartup:                w.start,
		OnBeforeClose:            w.beforeClose,
		OnShutdown:               func(context.Context) { h.Close() },
		SingleInstanceLock: &options.SingleInstanceLock{
			UniqueId: fmt.Sprintf("gander-%.8x", sha256.Sum256([]byte(where.Data))),
			OnSecondInstanceLaunch: func(second options.SecondInstanceData) {
				services.Open(second.WorkingDirectory, second.Args...)
				if !slices.Contains(second.Args, autostart.Flag) {
					w.raise()
				}
			},
		},
		Linux: &linux.Options{Icon: assets.Icon, ProgramName: "gander", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac: &mac.Options{
			About: &mac.AboutInfo{
				Title: "Gander " + profile.Version,
				Icon:  assets.Icon,
			},
			OnUrlOpen:  open,
			OnFileOpen: open,
		},
	})
}

func (w *window) start(ctx context.Context) {
	w.ctx = ctx
	close(w.started)
	w.host.Events.Listen(w.notifyOfRun)
	w.host.Watch()
	if isFromNotification(os.Args[1:]) {
		// Windows waits to hand over the click. If this fails, the window is open all the same.
		go func() { _ = w.notifications() }()
	}

	// Wails would treat these signals as a click on the close button, which asks, and waits for any open dialog.
	signal.Reset(os.Interrupt, syscall.SIGTERM)
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-stop
		w.rememberSize()
		w.host.Close()
		os.Exit(0)
	}()
}

// handle returns Wails' context, and waits for the window to start if need be.
func (w *window) handle() context.Context {
	<-w.started
	return w.ctx
}

func (w *window) raise() {
	// On Windows this would also shrink a window that fills the screen.
	if goruntime.GOOS != "windows" || runtime.WindowIsMinimised(w.handle()) {
		runtime.WindowUnminimise(w.handle())
	}
	runtime.WindowShow(w.handle())
}

func (w *window) beforeClose(context.Context) (prevent bool) {
	if w.takeCloseAsHide() {
		w.rememberSize()
		runtime.WindowHide(w.handle())
		return true
	}
	if w.host.Chats.Working() && !w.confirmQuit() {
		return true
	}
	w.rememberSize()
	return false
}

// takeCloseAsHide reports whether closing should only hide the window, and uses up a pending Quit.
func (w *window) takeCloseAsHide() bool {
	// An unreadable file yields the default, by which closing quits.
	current, _ := w.host.Settings.Read()
	if !current.Background {
		return false
	}
	isQuitting := w.quitting.Swap(false)
	// On macOS, Wails hides the window by itself, and calls beforeClose only to quit.
	return !isQuitting && goruntime.GOOS != "darwin"
}
