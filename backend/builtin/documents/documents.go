// Package documents is the built-in extension that writes Word, PDF, PowerPoint and Excel files.
package documents

import (
	"embed"

	"gander/backend/builtin/filetool"
	"gander/backend/extension/tool"
)

// Key names the extension in the settings.
const Key = "documents"

//go:embed descriptions
var descriptions embed.FS

// New returns the extension.
func New() tool.Builtin {
	edit := filetool.New[editInput](descriptions, "edit_document")
	edit.Offer = tool.OfferOnDemand
	return tool.Builtin{Key: Key, Portable: true, Tools: []tool.Tool{
		filetool.New[writeInput](descriptions, "write_document"),
		takingNumbers(filetool.New[sheetInput](descriptions, "write_sheet")),
		edit,
	}}
}
