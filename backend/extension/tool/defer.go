package tool

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

const (
	// Models choose badly among more than maxOffered tools, and some providers take no more than 128.
	maxOffered = 50
	// maxLoaded is how many deferred tools are offered again because they have been found or called.
	maxLoaded = 30
)

// Tools are deferred in groups. Each MCP server's tools are a group under its key, and Gander's own are in these two.
const (
	// onDemandGroup holds the tools with [OfferOnDemand]. It is always deferred.
	onDemandGroup = ""
	// ifRoomGroup holds the tools with [OfferIfRoom]. It is the last to be deferred.
	ifRoomGroup = " "
)

// Within returns the set as it is offered to a model that has maxBytes for tools. It defers the tools that are offered
// on demand, and as many others as it takes to make the set small enough. A deferred tool is offered once the history
// shows that the model has found or called it. Every tool can still be called by its name.
func (s *Set) Within(maxBytes int, history []chat.Entry) *Set {
	deferred, labels := s.chooseDeferred(maxBytes, endingsIn(history))
	if deferred == nil {
		return s
	}

	hidden := map[string]bool{}
	for _, tool := range deferred {
		hidden[tool.Name] = true
	}
	offered := slices.DeleteFunc(slices.Clone(s.Offered), func(tool provider.Tool) bool { return hidden[tool.Name] })
	loaded, loadedBytes := 0, 0
	for name := range latestUsed(history) {
		hasRoom := loaded == 0 || loaded < maxLoaded && loadedBytes < maxBytes/2
		if hidden[name] && hasRoom {
			hidden[name] = false
			loaded++
			loadedBytes += provider.SizeOf(s.byName[name].Tool)
		}
	}

	narrowed := *s
	narrowed.finder = new(New(descriptions, findInput{deferred: deferred, offered: offered, labels: labels}))
	all := slices.Concat([]provider.Tool{narrowed.finder.Tool}, s.Offered)
	narrowed.Offered = slices.DeleteFunc(all, func(tool provider.Tool) bool { return hidden[tool.Name] })
	return &narrowed
}

// chooseDeferred returns the tools to defer, and a label for each of their groups.
func (s *Set) chooseDeferred(maxBytes int, endings []string) (deferred []provider.Tool, labels []string) {
	count := len(s.Offered)
	bytes := provider.SizeOf(s.Offered...)
	groups := s.deferrable(endings)
	for _, key := range inDeferralOrder(groups) {
		// Once any tool is deferred, find_tools counts too.
		fits := count+min(len(deferred), 1) <= maxOffered && bytes <= maxBytes
		if fits && key != onDemandGroup {
			break
		}
		count -= len(groups[key])
		bytes -= provider.SizeOf(groups[key]...)
		deferred = append(deferred, groups[key]...)
		labels = append(labels, labelOf(key, groups[key]))
	}
	return deferred, labels
}

// deferrable returns, by group, the tools that may be deferred in a chat that has files with these endings.
func (s *Set) deferrable(endings []string) map[string][]provider.Tool {
	isInChat := func(ending string) bool { return slices.Contains(endings, ending) }
	groups := map[string][]provider.Tool{}
	for _, offered := range s.Offered {
		switch tool := s.byName[offered.Name]; {
		case tool.Definition != "":
			key, _, _ := strings.Cut(tool.FullName, "__")
			groups[key] = append(groups[key], offered)
		case slices.ContainsFunc(tool.ForFiles, isInChat):
			groups[ifRoomGroup] = append(groups[ifRoomGroup], offered)
		case tool.Offer == OfferOnDemand:
			groups[onDemandGroup] = append(groups[onDemandGroup], offered)
		case tool.Offer == OfferIfRoom:
			groups[ifRoomGroup] = append(groups[ifRoomGroup], offered)
		}
	}
	return groups
}

// inDeferralOrder sorts the keys of groups. Among servers the largest goes first, which spares the most of them.
func inDeferralOrder(groups map[string][]provider.Tool) []string {
	rank := map[string]int{onDemandGroup: -1, ifRoomGroup: 1}
	return slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(rank[a]-rank[b], len(groups[b])-len(groups[a]), cmp.Compare(a, b))
	})
}

// labelOf names a deferred group to the model: Gander's own tools one by one, and those of a server by their number.
func labelOf(key string, tools []provider.Tool) string {
	if key != onDemandGroup && key != ifRoomGroup {
		return fmt.Sprintf("%d of %s", len(tools), key)
	}
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, ", ")
}

// latestUsed yields the names of the tools that have been found or called, newest first.
func latestUsed(history []chat.Entry) iter.Seq[string] {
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
			for _, name := range names {
				if !yield(name) {
					return
				}
			}
		}
	}
}

// endingsIn returns the endings of the files that a chat has been told of, by a listing or as attachments.
// They come from the history and not from the disk, so that the tools stay the same from one request to the next.
func endingsIn(history []chat.Entry) []string {
	var endings []string
	for _, entry := range history {
		if entry.Hint != nil && entry.Hint.Listing != nil {
			endings = append(endings, entry.Hint.Listing.Endings...)
		}
		for _, file := range entry.Files {
			endings = append(endings, strings.ToLower(filepath.Ext(file.Name)))
		}
	}
	return endings
}
