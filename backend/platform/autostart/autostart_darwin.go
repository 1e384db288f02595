package autostart

import (
	"html"
	"path/filepath"

	"github.com/adrg/xdg"
)

func itemPath() string { return filepath.Join(xdg.Home, "Library", "LaunchAgents", "app.gander.plist") }

func item(program string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>app.gander</string>
<key>ProgramArguments</key><array><string>` + html.EscapeString(program) + `</string><string>` + Flag + `</string></array>
<key>RunAtLoad</key><true/>
</dict></plist>
`
}
