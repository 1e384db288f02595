package autostart

import (
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

func itemPath() string { return filepath.Join(xdg.ConfigHome, "autostart", "gander.desktop") }

// item returns a desktop entry that starts the program.
func item(program string) string {
	// The command is escaped twice, as a word of a command and as the entry's value.
	escaper := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`)
	return "[Desktop Entry]\nType=Application\nName=Gander\nIcon=gander\n" +
		"TryExec=" + strings.ReplaceAll(program, "\n", `\n`) + "\n" +
		`Exec="` + escaper.Replace(program) + `" ` + Flag + "\n"
}
