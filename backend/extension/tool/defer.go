package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

const (
	// Models choose badly among more, and some providers take no more than 128.
	maxOffered = 50
	maxLoaded  = 30
	maxFound   = 5

	findTool = "find_tools"
	// rareGroup holds those of Gander's own tools that few tasks need.
	rareGroup = ""
	// usualGroup holds the rest of them but the core, and is the last to go.
	usualGroup = " "
)

// Within has the rare tools wait until the model has looked for them or called them, as the history tells,
// and so too as many others as it takes to make the set small enough. Every tool can still be called by its name.
func (t *Set) Within(maxBytes int, history []chat.Entry) *Set {
	count := len(t.Offered)
	bytes := provider.SizeOf(t.Offered...)
	groups := t.deferrable()
	var waiting []provider.Tool
	var labels []string
	for _, key := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		// Between those two the largest goes first, which spares the most extensions.
		rank := map[string]int{rareGroup: -1, usualGroup: 1}
		return cmp.Or(rank[a]-rank[b], len(groups[b])-len(groups[a]), cmp.Compare(a, b))
	}) {
		if key != rareGroup && count+min(len(waiting), 1) <= maxOffered && bytes <= maxBytes {
			break
		}
		count = count - len(groups[key])
		bytes = bytes - provider.SizeOf(groups[key]...)
		waiting = append(waiting, groups[key]...)
		labels = append(labels, labelOf(key, groups[key]))
	}
	if waiting == nil {
		return t
	}

	narrowed := *t
	narrowed.finder = finderOf(waiting, labels)
	absent := map[string]bool{}
	for _, tool := range waiting {
		absent[tool.Name] = true
	}
	loaded, loadedBytes := 0, 0
	for name := range latestUsed(history) {
		if absent[name] && loaded < maxLoaded && (loaded == 0 || loadedBytes < maxBytes/2) {
			absent[name] = false
			loaded = loaded + 1
			loadedBytes = loadedBytes + provider.SizeOf(t.byName[name].Tool)
		}
	}
	narrowed.Offered = slices.DeleteFunc(
		slices.Concat([]provider.Tool{narrowed.finder.Tool}, t.Offered),
		func(tool provider.Tool) bool { return absent[tool.Name] },
	)
	return &narrowed
}

func (t *Set) deferrable() map[string][]provider.Tool {
	groups := map[string][]provider.Tool{}
	for _, offered := range t.Offered {
		tool := t.byName[offered.Name]
		if key, _, _ := strings.Cut(tool.FullName, "__"); tool.Definition != "" {
			groups[key] = append(groups[key], offered)
		} else if tool.Offer == OfferOnDemand {
			groups[rareGroup] = append(groups[rareGroup], offered)
		} else if tool.Offer != OfferAlways {
			groups[usualGroup] = append(groups[usualGroup], offered)
		}
	}
	return groups
}

func labelOf(key string, tools []provider.Tool) string {
	if key != rareGroup && key != usualGroup {
		return fmt.Sprintf("%d of %s", len(tools), key)
	}
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, ", ")
}

// latestUsed yields the names of the tools that have been found or called, newest first.
func latestUsed(history []chat.Entry) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for _, entry := range slices.Backward(history) {
			var names []string
			if entry.Result != nil {
				names = entry.Result.Loads
			} else if entry.Reply != nil {
				for _, call := range entry.Reply.Calls {
					names = append(names, call.Tool)
				}
			}
			if slices.ContainsFunc(names, func(name string) bool { return !yield(name) }) {
				return
			}
		}
	}
}

type findInput struct{ Query string }

func finderOf(waiting []provider.Tool, labels []string) *Tool {
	return &Tool{
		Tool: provider.Tool{
			Name: findTool,
			Description: "Search for more tools, and load the best matches. Not all are loaded yet: " + strings.Join(
				labels,
				", ",
			) + ".",
			Schema: json.RawMessage(
				`{"type":"object","required":["query"],"properties":{"query":{"type":"string","description":"a few English words, or a name"}}}`,
			),
		},
		Presenter: PresentSubject(chat.VerbLoad, func(_ string, in findInput) string { return in.Query }),
		ReadOnly:  true, Approval: ApprovalNotNeeded,
		Call: func(_ context.Context, call Invocation) (Output, error) {
			found := bestMatches(waiting, DecodeLoosely[findInput](call.Arguments).Query)
			if len(found) == 0 {
				return Output{Text: "No tool matches. Try other words, or the name of an extension."}, nil
			}
			return Output{Text: "Loaded: " + strings.Join(found, ", "), Loads: found}, nil
		},
	}
}

// bestMatches counts a word for more in a name than in a description, and the fewer tools have it.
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
	names := slices.SortedFunc(
		maps.Keys(scores),
		func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) },
	)
	return names[:min(len(names), maxFound)]
}
