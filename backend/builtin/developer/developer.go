// Package developer is the built-in extension shown as "Files and commands".
package developer

import (
	"embed"

	"gander/backend/extension/tool"
	"gander/backend/office/docsearch"
)

// Key names the extension in the settings.
const Key = "developer"

//go:embed descriptions
var descriptions embed.FS

// New returns the extension. Its search keeps the text of files in the index.
func New(index docsearch.Index) tool.Builtin {
	return tool.Builtin{
		Key:          Key,
		Portable:     true,
		Instructions: "A relative path starts at the chat's folder.",
		Tools: []tool.Tool{
			tool.New(descriptions, readInput{}),
			tool.New(descriptions, listInput{}),
			tool.New(descriptions, searchInput{index: index}),
			tool.New(descriptions, duplicatesInput{}),
			tool.New(descriptions, writeInput{}),
			tool.New(descriptions, editInput{}),
			tool.New(descriptions, moveInput{}),
			tool.New(descriptions, copyInput{}),
			tool.New(descriptions, trashInput{}),
			tool.New(descriptions, zipInput{}),
			tool.New(descriptions, unzipInput{}),
			tool.New(descriptions, shellInput{}),
		},
	}
}
