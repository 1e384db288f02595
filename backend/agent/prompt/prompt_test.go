package prompt

import (
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/tool"
)

func TestSystemExplainsItsOwnModeAndNoOther(t *testing.T) {
	sentences := map[chat.Mode]string{
		chat.ModeSmart:   "approve the calls that matter",
		chat.ModeApprove: "approve each call",
		chat.ModeAuto:    "run without asking",
		chat.ModeChat:    "you have no tools",
	}
	for mode := range sentences {
		text, err := (&Templates{Folder: t.TempDir()}).Write(System, Facts{Summary: chat.Summary{Mode: mode}})
		if err != nil || strings.Contains(text, "##") || strings.Contains(text, "()") {
			t.Fatalf("%s: %v\n%s", mode, err, text)
		}
		for other, sentence := range sentences {
			if got := strings.Contains(text, sentence); got != (other == mode) {
				t.Errorf("%s: holds %q = %v", mode, sentence, got)
			}
		}
	}
}

func TestSystemEndsWithExtensionsAndInstructionsVerbatim(t *testing.T) {
	text, err := (&Templates{Folder: t.TempDir()}).Write(System, Facts{
		Summary: chat.Summary{
			Instructions: "Be <brief>.",
		},
		Extensions: []tool.Guide{{Name: "mail", Instructions: "Use {{.System}} & co."}, {Name: "quiet"}},
	})
	want := "\n\n## Extension: mail\nUse {{.System}} & co.\n\n## Extension: quiet\n\n## Further instructions from the user\nBe <brief>."
	if err != nil || !strings.HasSuffix(text, want) {
		t.Errorf("%v\n%s", err, text)
	}
}

func TestContextCountsTurnsOnlyForLargeWindows(t *testing.T) {
	now := time.Date(2026, 3, 2, 9, 5, 59, 0, time.FixedZone("", 3600))
	for window, budget := range map[int]string{0: "", 31_999: "", 32_000: "Turns left: 7\n"} {
		want := "<turn-context>\nTime: Monday 2026-03-02 09:05 +01:00\nFolder: /f\n" + budget + "</turn-context>"
		if got := (Turn{Now: now, Folder: "/f", TurnsLeft: 7, Window: window}).Context(); got != want {
			t.Errorf("window %d: %q", window, got)
		}
	}
}
