package hint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func TestIncludesStayInsideAndWithinLimits(t *testing.T) {
	outer := disk.Real(t.TempDir())
	top := filepath.Join(outer, "top")
	secret := testkit.Write(t, outer, "secret.txt", "SECRET")
	for name, content := range map[string]string{
		"AGENTS.md": "\ufeffRead @notes/a.md.\r\nmail@example.com @Ana @../secret.txt @link.txt @.env @.git/config @barred.txt @notes/own.txt @" + secret,
		"CLAUDE.md": "@AGENTS.md", "notes/a.md": "A @b.md @a.md", "notes/b.md": "B\U000e0041 @c.md", "notes/c.md": "C @d.md", "notes/d.md": "SECRET",
		".gitignore": ".env", "notes/.gitignore": "own.txt", "notes/own.txt": "SECRET", ".env": "SECRET", ".git/config": "SECRET", "barred.txt": "SECRET", ".goosehints": strings.Repeat("x", MaxBytes+1),
	} {
		testkit.Write(t, top, name, content)
	}
	// Windows may not allow the link, and the rest of the test still holds without it.
	_ = os.Symlink(secret, filepath.Join(top, "link.txt"))
	files := Reader{UsualNames(), top, func(path string) bool { return filepath.Base(path) == "barred.txt" }}.In(top)
	testkit.Contains(t, files[0].Err.Error(), "larger than the limit")
	testkit.Contains(t, files[1].Text, "Read A B", " C @d.md @a.md.\nmail@example.com @Ana @../secret.txt")
	for _, file := range files {
		testkit.Lacks(t, file.Text, "SECRET", "\U000e0041")
	}
	testkit.Equal(t, TopOf(filepath.Join(top, "notes")), top)
	testkit.Equal(t, Between(outer, filepath.Join(top, "notes")), []string{top, filepath.Join(top, "notes")})
	testkit.Equal(t, Between(top, outer), nil)
}
