// Package documents is the built-in extension that writes Word, PDF, PowerPoint and Excel files.
package documents

import (
	"embed"

	"gander/backend/extension/tool"
)

// Key names the extension in the settings.
const Key = "documents"

//go:embed descriptions
var descriptions embed.FS

// New returns the extension.
func New() tool.Builtin {
	return tool.Builtin{Key: Key, Portable: true, Tools: []tool.Tool{
		tool.New(descriptions, writeInput{}),
		tool.New(descriptions, sheetInput{}),
		tool.New(descriptions, editInput{}),
	}}
}
