package computer

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"gander/backend/platform/desktop"
)

const scriptLanguage = "AppleScript"

func capture(ctx context.Context, path string) error {
	_, err := run(ctx, nil, "", "/usr/sbin/screencapture", "-x", "-m", path)
	return err
}

func installedApps(context.Context) (apps []app, _ error) {
	folders := []string{
		"/Applications",
		"/Applications/Utilities",
		"/System/Applications",
		"/System/Applications/Utilities",
	}
	// A user without a home folder has no apps of their own.
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(home, "Applications"))
	}
	for _, folder := range folders {
		// Glob fails only for a folder whose name is a malformed pattern, and the other folders are still listed.
		bundles, _ := filepath.Glob(filepath.Join(folder, "*.app"))
		for _, bundle := range bundles {
			apps = append(apps, app{name: strings.TrimSuffix(filepath.Base(bundle), ".app"), target: bundle})
		}
	}
	return apps, nil
}

func launch(target string) error { return desktop.Launch("/usr/bin/open", target) }

func automate(ctx context.Context, script string) (string, error) {
	return run(ctx, nil, script, "/usr/bin/osascript", "-")
}
