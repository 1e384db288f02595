package computer

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"

	"gander/backend/platform/desktop"
)

const scriptLanguage = "xdotool's language, one command a line"

// capture tries each desktop's own program, since Wayland lets no other see the screen.
func capture(ctx context.Context, path string) (failures error) {
	for _, line := range []string{"gnome-screenshot -f", "spectacle -bno", "grim", "import -window root"} {
		words := append(strings.Fields(line), path)
		_, err := run(ctx, nil, "", words[0], words[1:]...)
		if err == nil {
			return nil
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func installedApps(context.Context) (apps []app, _ error) {
	for _, folder := range xdg.ApplicationDirs {
		// Glob fails only for a folder whose name is a malformed pattern, and the other folders are still listed.
		files, _ := filepath.Glob(filepath.Join(folder, "*.desktop"))
		for _, file := range files {
			if name, isShown := menuName(file); isShown {
				apps = append(apps, app{name: name, target: file})
			}
		}
	}
	return apps, nil
}

// menuName returns the name under which a .desktop file appears in the menu of apps, and whether it does.
func menuName(file string) (name string, isShown bool) {
	data, err := os.ReadFile(file)
	if err != nil {
		return "", false
	}
	entry, _, _ := strings.Cut(string(data), "\n[Desktop Action")
	_, name, isNamed := strings.Cut(entry, "\nName=")
	name, _, _ = strings.Cut(name, "\n")
	isHidden := strings.Contains(entry, "\nNoDisplay=true") || strings.Contains(entry, "\nHidden=true")
	return strings.TrimSpace(name), isNamed && !isHidden
}

func launch(target string) error { return desktop.Launch("gio", "launch", target) }

func automate(ctx context.Context, script string) (string, error) {
	return run(ctx, nil, script+"\n", "xdotool", "-")
}
