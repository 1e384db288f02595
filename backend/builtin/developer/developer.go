// Package developer is the built-in extension shown as "Files and commands".
package developer

import (
	"embed"

	"gander/backend/builtin/filetool"
	"gander/backend/extension/tool"
)

// Key names the extension in the settings.
const Key = "developer"

const objectLength = 80

//go:embed descriptions
var descriptions embed.FS

// New returns the extension.
func New() tool.Builtin {
	reads := func(t tool.Tool) tool.Tool { t.ReadOnly = true; return t }
	rare := func(t tool.Tool) tool.Tool { t.Offer = tool.OfferOnDemand; return t }
	core := func(t tool.Tool) tool.Tool { t.Offer = tool.OfferAlways; return t }
	shell := newTool[shellInput]("shell")
	shell.Reach = tool.ReachSandbox
	shell.Description = shell.Description + " " + shellName() + "."
	return tool.Builtin{
		Key:          Key,
		Portable:     true,
		Instructions: "A relative path starts at the chat's folder.",
		Tools: []tool.Tool{
			core(
				reads(newTool[readInput]("read_file")),
			),
			core(reads(newTool[listInput]("list_files"))),
			reads(newTool[searchInput]("search_files")),
			rare(reads(newTool[duplicatesInput]("find_duplicates"))),
			core(newTool[writeInput]("write_file")),
			core(newTool[editInput]("edit_file")),
			core(
				newTool[moveInput]("move_files"),
			),
			rare(newTool[copyInput]("copy_files")),
			core(newTool[trashInput](TrashTool)),
			rare(newTool[zipInput]("zip_files")),
			rare(newTool[unzipInput]("unzip_file")),
			shell,
		},
	}
}

func says(text string) tool.Output { return tool.Output{Text: text} }

func newTool[In filetool.Input](name string) tool.Tool { return filetool.New[In](descriptions, name) }
