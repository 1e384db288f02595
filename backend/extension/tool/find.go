package tool

import (
	"cmp"
	"context"
	"embed"
	"maps"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/safety/fence"
)

const (
	findToolsName = "find_tools"
	maxFound      = 5
)

//go:embed descriptions
var descriptions embed.FS

// findInput defines the tool with which the model loads deferred tools.
type findInput struct {
	Query string `json:"query" jsonschema:"a few English words, or a name"`

	deferred []provider.Tool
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
	found := bestMatches(in.deferred, in.Query)
	if len(found) == 0 {
		return Output{Text: "No tool matches. Try other words, or the name of an extension."}, nil
	}
	return Output{Text: "Loaded: " + strings.Join(found, ", "), Loads: found}, nil
}

// bestMatches returns the names of the tools that fit a query best.
// A word counts for more in a name than in a description, and for more the fewer tools have it.
func bestMatches(tools []provider.Tool, query string) []string {
	scores := map[string]float64{}
	for word := range strings.FieldsSeq(strings.ToLower(chat.Head(query, 200))) {
		word := strings.TrimSuffix(word, "s")
		weights := map[string]float64{}
		for _, tool := range tools {
			switch name := strings.ToLower(tool.Name); {
			case strings.HasSuffix(name, word):
				weights[tool.Name] = 4
			case strings.Contains(name, word):
				weights[tool.Name] = 3
			case strings.Contains(strings.ToLower(tool.Description), word):
				weights[tool.Name] = 1
			}
		}
		for name, weight := range weights {
			scores[name] += weight / float64(len(weights))
		}
	}
	names := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
	return names[:min(len(names), maxFound)]
}
