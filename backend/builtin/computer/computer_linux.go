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
		files, _ := filepath.Glob(filepath.Join(folder, "*.desktop")) // the pattern is sound
		for _, file := range files {
			data, _ := os.ReadFile(file) // then it has no name
			entry, _, _ := strings.Cut(string(data), "\n[Desktop Action")
			_, name, named := strings.Cut(entry, "\nName=")
			name, _, _ = strings.Cut(name, "\n")
			if named && !strings.Contains(entry, "\nNoDisplay=true") && !strings.Contains(entry, "\nHidden=true") {
				apps = append(apps, app{strings.TrimSpace(name), file})
			}
		}
	}
	return apps, nil
}

func launch(target string) error { return desktop.Launch("gio", "launch", target) }

func automate(ctx context.Context, script string) (string, error) {
	return run(ctx, nil, script+"\n", "xdotool", "-")
}
