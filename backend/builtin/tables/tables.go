// Package tables is the built-in extension that adds up tables and draws charts.
package tables

import (
	"embed"

	"gander/backend/extension/tool"
)

// Key names the extension in the settings.
const Key = "tables"

//go:embed descriptions
var descriptions embed.FS

// New returns the extension.
func New() tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{
		tool.New(descriptions, queryInput{}),
		tool.New(descriptions, chartInput{}),
	}}
}
