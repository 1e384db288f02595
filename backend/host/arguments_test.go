package host

import (
	"strconv"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestSloppyArgumentsAreFittedBeforeTheyAreShownOrRun(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(
			testkit.Call{Name: "write_file", Arguments: strconv.Quote(`{"path":2027,"content":"one\ntwo\nthree",}`)},
		),
		testkit.Use(testkit.Tool("read_file", "path", "2027", "offset", "3", "limit", nil)),
		done,
	)
	id := c.finished(chat.ModeAuto)
	testkit.Equal(t, c.outcomes(id), "done done")
	testkit.Contains(t, c.results()[1], "three")
	testkit.Lacks(t, c.results()[1], "two")
	for _, entry := range c.view(id).Entries {
		if entry.Reply != nil {
			testkit.Equal(t, entry.Reply.Calls[0].Action.Object, "2027")
			break
		}
	}
}
