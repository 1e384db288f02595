//go:build unix

package host

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestACommandOfKnownReachKeepsOnlyWhatItChanges(t *testing.T) {
	c := sandboxed(t)
	testkit.Write(t, c.folder, "large", strings.Repeat("x", 100_000))
	testkit.Write(t, c.folder, "small", "12345")
	c.unasked(chat.ModeAuto, shell("mkdir new"))
	testkit.Equal(t, c.Undo.Used(), 0)
	c.unasked(chat.ModeAuto, shell("echo more >> small"))
	testkit.Equal(t, c.Undo.Used(), 5)
}

func TestWhatIsSavedWhileAConnectionWaitsStaysTheUsers(t *testing.T) {
	site := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("rates")) }),
	)
	t.Cleanup(site.Close)
	for name, call := range map[string]testkit.Call{
		"a command": shell("sh job.sh"),
		"a tool":    testkit.Tool("download_file", "url", site.URL, "path", "rates.txt"),
	} {
		t.Run(name, func(t *testing.T) {
			c := sandboxed(t, testkit.Use(write("earlier")), done)
			c.fill("essay")
			testkit.Write(t, c.folder, "job.sh", "curl -sf -o rates.txt "+site.URL)
			other := c.finished(chat.ModeAuto)
			c.model.Script(testkit.Use(call), done)
			id := c.start(chat.ModeAuto)
			request := c.asked()

			testkit.Write(t, c.folder, "essay", "a page more")
			testkit.Write(t, c.folder, "idea", "mine")
			testkit.OK(t, c.Changes.Undo(t.Context(), other, 1, nil, false))
			testkit.Equal(t, c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes}), true)
			c.ends(id, chat.ReasonDone)
			testkit.Equal(t, testkit.Read(t, c.folder, "rates.txt"), "rates")

			testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
			testkit.Equal(t, testkit.Names(c.folder), []string{"essay", "idea", "job.sh"})
			testkit.Equal(t, testkit.Read(t, c.folder, "essay"), "a page more")
		})
	}
}
