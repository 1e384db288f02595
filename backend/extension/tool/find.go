package tool

import (
	"context"
	"embed"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/safety/fence"
)

const (
	findToolsName = "find_tools"
	maxQueryBytes = 1000
)

//go:embed descriptions
var descriptions embed.FS

// findInput defines the tool with which the model loads deferred tools.
type findInput struct {
	Query string `json:"query" jsonschema:"a few English words, or a name"`

	// deferred holds the tools that can be loaded, and offered those that need no loading.
	deferred, offered []provider.Tool
	// labels name the deferred tools in the description.
	labels []string
}

func (in findInput) Spec() Spec {
	return Spec{
		Name:      findToolsName,
		Reach:     ReachWindow,
		ReadOnly:  true,
		Approval:  ApprovalNotNeeded,
		Decoding:  DecodeLenient,
		Variables: map[string]string{"tools": strings.Join(in.labels, ", ")},
	}
}

func (in findInput) Action(string) chat.Action { return TextAction(chat.VerbLoad, in.Query) }

func (in findInput) Plan(*fence.Fence) Plan { return TextPlan(in.Query) }

func (in findInput) Run(context.Context, Invocation) (Output, error) {
	words := wordsOf(chat.Head(in.Query, maxQueryBytes))
	found := named(in.deferred, words)
	ready := named(in.offered, words)
	// A tool's name would otherwise also bring in the tools that share a word with it.
	words = slices.DeleteFunc(words, func(word string) bool {
		return strings.Contains(word, "_") && (slices.Contains(found, word) || slices.Contains(ready, word))
	})
	for _, name := range bestMatches(in.deferred, words) {
		if !slices.Contains(found, name) && len(found) < maxLoaded {
			found = append(found, name)
		}
	}
	if len(found) == 0 && len(ready) == 0 {
		ready = bestMatches(in.offered, words)
	}

	var lines []string
	if len(found) > 0 {
		lines = append(lines, "Loaded: "+strings.Join(found, ", "))
	} else if len(ready) == 0 {
		lines = append(lines, "No tool fits. Try other words or an extension's name, or tell the user what is missing.")
	}
	if len(ready) > 0 {
		lines = append(lines, "You have already: "+strings.Join(ready, ", "))
	}
	return Output{Text: strings.Join(lines, "\n"), Loads: found}, nil
}
