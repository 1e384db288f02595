package app

import (
	"os"
	"testing"

	"github.com/wailsapp/wails/v2/pkg/options"

	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestTheRendererThatLeavesWindowsBlankIsOffUnlessChosen(t *testing.T) {
	const name = "WEBKIT_DISABLE_DMABUF_RENDERER"
	t.Setenv(name, "0")
	testkit.OK(t, prepareWebview())
	testkit.Equal(t, os.Getenv(name), "0")

	testkit.OK(t, os.Unsetenv(name))
	testkit.OK(t, prepareWebview())
	testkit.Equal(t, os.Getenv(name), "1")
}

func TestTheInspectorNeedsGandersOwnSwitch(t *testing.T) {
	for inspect, want := range map[string]string{"": "", "1": "127.0.0.1:9222"} {
		for _, name := range []string{"WEBKIT_INSPECTOR_SERVER", "WEBKIT_INSPECTOR_HTTP_SERVER"} {
			t.Setenv("GANDER_INSPECT", inspect)
			t.Setenv(name, "127.0.0.1:9222")
			testkit.OK(t, prepareWebview())
			testkit.Equal(t, os.Getenv(name), want)
		}
	}
}

func TestAClickOnANotificationOpensTheWindow(t *testing.T) {
	testkit.Equal(t, WantsWindow([]string{"-Embedding"}), true)
	testkit.Equal(t, WantsWindow([]string{"%1", "-Embedding"}), true)
	testkit.Equal(t, WantsWindow([]string{"run", "-Embedding"}), false)
}

func TestTheWindowOpensAtItsLastUsableSize(t *testing.T) {
	for saved, want := range map[settings.Window][]any{
		{}:                        {defaultWidth, defaultHeight, options.Normal},
		{Width: 900, Height: 600}: {900, 600, options.Normal},
		{Width: 10, Height: -5}:   {minWidth, minHeight, options.Normal},
		{Maximised: true}:         {defaultWidth, defaultHeight, options.Maximised},
	} {
		width, height, state := startingSize(saved)
		testkit.Equal(t, []any{width, height, state}, want)
	}
}
