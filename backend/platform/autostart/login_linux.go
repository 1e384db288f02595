package autostart

import (
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

func itemPath() string { return filepath.Join(xdg.ConfigHome, "autostart", "gander.desktop") }

// item escapes twice, as the desktop entry's value and as its command's word.
func item(program string) string {
	quoted := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`).
		Replace(program)
	return "[Desktop Entry]\nType=Application\nName=Gander\nIcon=gander\nTryExec=" + strings.ReplaceAll(
		program,
		"\n",
		`\n`,
	) + "\nExec=\"" + quoted + "\" " + Flag + "\n"
}
