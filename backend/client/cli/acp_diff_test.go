package cli

import (
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestAnEditorIsShownWhatAnUnaskedWriteReplaced(t *testing.T) {
	writing := func(content string) testkit.Reply {
		return testkit.Use(testkit.Tool("write_file", "path", "a.txt", "content", content))
	}
	d := newDriver(t, writing("first"), writing("second"), testkit.Say("Written."))
	d.start(d.agent, chat.ModeAuto, "Write it twice")
	d.ends(chat.ReasonDone)
	view, err := d.Chats.View(d.id)
	testkit.OK(t, err)
	var shown []string
	for _, entry := range view.Entries {
		if entry.Result != nil {
			shown = append(shown, entry.Result.Text)
		}
	}
	testkit.Equal(t, len(shown), 2)
	testkit.Contains(t, shown[0], "+first")
	testkit.Equal(t, strings.Contains(shown[0], "\n-"), false)
	testkit.Contains(t, shown[1], "-first", "+second")
}
