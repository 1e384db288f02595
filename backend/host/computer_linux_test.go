package host

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func ownScreen(t *testing.T) {
	testkit.NeedProgram(t, "Xvfb")
	server := exec.CommandContext(
		t.Context(),
		"Xvfb",
		"-displayfd",
		"1",
		"-screen",
		"0",
		"320x200x24",
		"-nolisten",
		"tcp",
	)
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	said, err := server.StdoutPipe()
	testkit.OK(t, err)
	testkit.OK(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	number, err := bufio.NewReader(said).ReadString('\n')
	testkit.OK(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	t.Setenv("WAYLAND_DISPLAY", "")
}

func TestTheComputerIsOffAndThenAsksEachTime(t *testing.T) {
	ownScreen(t)
	c := newClient(t, done)
	c.finished(chat.ModeAuto)
	testkit.Lacks(t, strings.Join(c.model.Last().ToolNames(), " "), "screenshot")

	apps := t.TempDir()
	before := xdg.ApplicationDirs
	xdg.ApplicationDirs = []string{apps}
	defer func() { xdg.ApplicationDirs = before }()
	opened := filepath.Join(apps, "opened")
	testkit.Write(t, apps, "pad.desktop", "[Desktop Entry]\nType=Application\nName=Sketch Pad\nExec=touch "+opened+"\n")
	testkit.OK(t, c.ExtensionConfig.SetEnabled("computercontroller", true))
	c.model.Script(
		testkit.Use(
			testkit.Tool("run_automation", "script", "getdisplaygeometry"),
		),
		testkit.Use(testkit.Tool("list_apps")),
		testkit.Use(testkit.Tool("open_app", "name", "sketch pad")),
		testkit.Use(testkit.Tool("take_screenshot")),
		done,
	)
	id := c.start(chat.ModeAuto)
	for range 4 {
		testkit.Equal(t, c.answer(chat.ChoiceYes, "").Approval.Offers, nil)
	}
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.results()[:3], []string{"320 200\n", "Sketch Pad", "Opened Sketch Pad."})
	testkit.Equal(t, len(c.resultsOf(id)[3].Images), 1)
	testkit.Eventually(t, "the app has run", func() bool { _, err := os.Stat(opened); return err == nil })
}
