//go:build unix

package cli

import (
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestAPasswordIsNotEchoed(t *testing.T) {
	u := newUser(t, testkit.Use(testkit.Tool("read_file", "path", "may.pdf")), write("after"), done)
	testkit.Write(t, u.folder, "may.pdf", testkit.LockedPDF(t, "Balance 900", "open sesame"))
	k := u.atTerminal("-t", "Read")
	k.press("y\n")
	for i, keys := range []string{"wrong guess\r", "open sesame\r"} {
		testkit.Eventually(t, "the password is asked for", func() bool {
			return strings.Count(k.out.String(), "Password (not shown") > i
		})
		_, err := k.terminal.WriteString(keys)
		testkit.OK(t, err)
	}
	k.press("echoed again\n")
	shown := k.finishes()
	testkit.Contains(t, shown, "Enter the password for may.pdf", "did not open it", "echoed again")
	testkit.Lacks(t, shown, "sesame", "guess")
	testkit.Contains(t, u.model.Last().Texts("tool")[0], "Balance 900")
}
