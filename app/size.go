package app

import (
	"cmp"
	"log/slog"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"gander/backend/platform/settings"
)

const (
	minWidth, minHeight         = 800, 560
	defaultWidth, defaultHeight = 1120, 760
)

func startingSize(saved settings.Window) (width, height int, state options.WindowStartState) {
	if saved.Maximised {
		state = options.Maximised
	}
	width = max(cmp.Or(saved.Width, defaultWidth), minWidth)
	height = max(cmp.Or(saved.Height, defaultHeight), minHeight)
	return width, height, state
}

func (w *window) rememberSize() {
	ctx := w.handle()
	edits := []settings.Edit{settings.WindowMaximisedKey.Set(runtime.WindowIsMaximised(ctx))}
	if runtime.WindowIsNormal(ctx) {
		width, height := runtime.WindowGetSize(ctx)
		edits = append(edits, settings.WindowWidthKey.Set(width), settings.WindowHeightKey.Set(height))
	}
	if err := w.host.Settings.Apply(edits...); err != nil {
		slog.Warn("the window's size was not saved", "error", err)
	}
}

// background is the page's own colour, which the window shows until the page is drawn.
func background(theme settings.Theme) *options.RGBA {
	if theme == settings.ThemeDark {
		return options.NewRGB(0x1c, 0x1b, 0x19)
	}
	return options.NewRGB(0xfd, 0xfc, 0xfa)
}
