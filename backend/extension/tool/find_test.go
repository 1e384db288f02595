package tool

import (
	"testing"

	"gander/backend/model/provider"
	"gander/backend/testkit"
)

func TestFindToolsHonoursNamesAndSaysWhenNothingFits(t *testing.T) {
	tools := []Tool{
		{Tool: provider.Tool{Name: "read_file", Description: "Read a PDF or a picture."}, Offer: OfferAlways},
	}
	for name, description := range map[string]string{
		"show_chart":         "Show the user a chart of figures.",
		"edit_document":      "Replace text in a Word file.",
		"zip_files":          "Pack files and folders into an archive.",
		"unzip_file":         "Unpack an archive.",
		"copy_files":         "Copy files and folders.",
		"download_file":      "Save a file from the web.",
		"notes__create_page": "Makes a page.",
	} {
		tools = append(tools, Tool{Tool: provider.Tool{Name: name, Description: description}, Offer: OfferOnDemand})
	}
	finder := NewSet(tools).Within(1<<20, nil).Lookup(findToolsName)
	const nothing = "No tool fits. Try other words or an extension's name, or tell the user what is missing."
	for query, want := range map[string]string{
		"convert picture, show_chart, edit_document": "Loaded: edit_document, show_chart",
		"`zip_files`":                 "Loaded: zip_files",
		"read_file and copy_files":    "Loaded: copy_files\nYou have already: read_file",
		"create_page":                 "Loaded: notes__create_page",
		"notes":                       "Loaded: notes__create_page",
		"unpack this archive":         "Loaded: unzip_file, zip_files",
		"pdf":                         "You have already: read_file",
		"send a fax to the user soon": nothing,
		"":                            nothing,
		"copy_files download_file edit_document show_chart unzip_file zip_files": "Loaded: copy_files, download_file, " +
			"edit_document, show_chart, unzip_file, zip_files",
	} {
		output, err := finder.Call(t.Context(), Invocation{Arguments: testkit.Arguments("query", query)})
		testkit.OK(t, err)
		testkit.Equal(t, query+": "+output.Text, query+": "+want)
	}
}
