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
	home, _ := os.UserHomeDir() // then the user has no apps of their own
	for _, folder := range []string{"/Applications", "/Applications/Utilities", "/System/Applications", "/System/Applications/Utilities", filepath.Join(home, "Applications")} {
		bundles, _ := filepath.Glob(filepath.Join(folder, "*.app")) // the pattern is sound
		for _, bundle := range bundles {
			apps = append(apps, app{strings.TrimSuffix(filepath.Base(bundle), ".app"), bundle})
		}
	}
	return apps, nil
}

func launch(target string) error { return desktop.Launch("/usr/bin/open", target) }

func automate(ctx context.Context, script string) (string, error) {
	return run(ctx, nil, script, "/usr/bin/osascript", "-")
}
