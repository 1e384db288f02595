//go:build unix

package host

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestStopEndsACommandAndSkipsTheRest(t *testing.T) {
	c := newClient(t, testkit.Use(testkit.Tool("shell", "command", testkit.StubbornCommand), write("a")))
	id := c.start(chat.ModeAuto)
	pids := testkit.StubbornPIDs(t, c.folder)
	c.Chats.Stop(id)
	c.ends(id, chat.ReasonStopped)
	testkit.Gone(t, pids...)
	testkit.Equal(t, c.outcomes(id), "stopped stopped")

	c.follow(id)
	testkit.Equal(t, len(c.model.Requests()), 2)
	testkit.Equal(t, testkit.Names(c.folder), []string{"pids"})
}

func TestCloseWaitsForACommandToBeGone(t *testing.T) {
	c := newClient(t, testkit.Use(testkit.Tool("shell", "command", testkit.StubbornCommand)))
	c.start(chat.ModeAuto)
	pids := testkit.StubbornPIDs(t, c.folder)
	c.Close()
	testkit.Equal(t, testkit.Alive(pids[0]), false)
	testkit.Gone(t, pids[1])
}
