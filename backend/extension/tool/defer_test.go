package tool

import (
	"fmt"
	"slices"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

func crowd(sizes map[string]int) *Set {
	tools := []Tool{
		{Tool: provider.Tool{Name: "read"}},
		{Tool: provider.Tool{Name: "zip"}, Offer: OfferOnDemand},
		{Tool: provider.Tool{Name: "unzip"}, Offer: OfferOnDemand},
	}
	for key, size := range sizes {
		for i := range size {
			name := fmt.Sprint(key, "__tool_", i)
			tools = append(
				tools,
				Tool{
					Tool:       provider.Tool{Name: name, Description: fmt.Sprintf("Gets the item%d.", i)},
					Definition: name,
					FullName:   name,
				},
			)
		}
	}
	return NewSet(tools)
}

func TestRareToolsWaitFirstAndThenTheLargestExtension(t *testing.T) {
	few := crowd(map[string]int{"a": 47})
	testkit.Equal(t, names(few.Within(1<<20, nil)), slices.Concat([]string{findToolsName}, names(few)[:48]))
	testkit.Equal(
		t,
		names(crowd(map[string]int{"a": 500, "b": 1}).Within(1<<20, nil)),
		[]string{findToolsName, "b__tool_0", "read"},
	)
	testkit.Equal(t, names(few.Within(500, nil)), []string{findToolsName, "read"})

	offered := names(crowd(map[string]int{"a": 48}).Within(1<<20, nil))
	testkit.Equal(t, []any{len(offered), slices.Contains(offered, "zip")}, []any{50, false})
}

func TestAToolThatIsFoundOrCalledIsOfferedUntilNewerOnesTakeItsPlace(t *testing.T) {
	all := crowd(map[string]int{"a": 500})
	finder := all.Within(1<<20, nil).Lookup(findToolsName)
	found, err := finder.Call(t.Context(), Invocation{Arguments: testkit.Arguments("query", "gets item123.")})
	testkit.OK(t, err)
	testkit.Equal(t, found.Loads[0], "a__tool_123")

	history := []chat.Entry{{Result: &chat.Result{Loads: found.Loads[:1]}}}
	for i := range maxLoaded + 1 {
		offered := names(all.Within(1<<20, history))
		testkit.Equal(
			t,
			[]any{len(offered), slices.Contains(offered, "a__tool_123")},
			[]any{2 + min(i+1, maxLoaded), i < maxLoaded},
		)
		history = append(history, chat.Entry{Reply: &chat.Reply{Calls: []chat.Call{{Tool: fmt.Sprint("a__tool_", i)}}}})
	}
	testkit.Equal(t, all.Within(1<<20, nil).Lookup("a__tool_499").Name, "a__tool_499")
}

func names(set *Set) []string {
	var offered []string
	for _, tool := range set.Offered {
		offered = append(offered, tool.Name)
	}
	return offered
}
