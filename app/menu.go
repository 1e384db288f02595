package app

import (
	goruntime "runtime"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"gander/backend/chat"
)

func (w *window) menu() *menu.Menu {
	mac := goruntime.GOOS == "darwin"
	bar := menu.NewMenu()
	if mac {
		bar.Append(menu.AppMenu())
	}

	file := bar.AddSubmenu(say("menu.file"))
	file.AddText(say("menu.newChat"), keys.CmdOrCtrl("n"), w.signal(chat.SignalNewChat))
	file.AddText(say("menu.settings"), keys.CmdOrCtrl(","), w.signal(chat.SignalOpenSettings))
	if mac {
		// Without this menu, macOS has no copy and paste.
		bar.Append(menu.EditMenu())
	} else {
		file.AddSeparator()
		file.AddText(say("menu.quit"), keys.CmdOrCtrl("q"), func(*menu.CallbackData) {
			w.quitting.Store(true)
			runtime.Quit(w.handle())
		})
	}

	chats := bar.AddSubmenu(say("menu.chat"))
	chats.AddText(say("menu.stop"), keys.CmdOrCtrl("."), w.signal(chat.SignalStop))
	chats.AddText(say("menu.find"), keys.CmdOrCtrl("f"), w.signal(chat.SignalFind))
	chats.AddText(say("menu.search"), keys.CmdOrCtrl("k"), w.signal(chat.SignalSearch))
	chats.AddSeparator()
	chats.AddText(say("menu.previousChat"), keys.CmdOrCtrl("["), w.signal(chat.SignalPreviousChat))
	chats.AddText(say("menu.nextChat"), keys.CmdOrCtrl("]"), w.signal(chat.SignalNextChat))
	if mac {
		bar.Append(menu.WindowMenu())
	}
	return bar
}

func (w *window) signal(signal chat.Signal) menu.Callback {
	return func(*menu.CallbackData) {
		if goruntime.GOOS == "darwin" {
			// On macOS the menu is there even while the window is hidden.
			w.raise()
		}
		w.host.Events.Publish(chat.Event{Signal: signal})
	}
}
