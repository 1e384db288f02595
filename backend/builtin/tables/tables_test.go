package tables

import (
	"testing"

	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/testkit"
)

func TestAChartOfSomeRowsSaysSo(t *testing.T) {
	called := New().Tools[0]
	within := &fence.Fence{Folder: disk.Real(t.TempDir())}
	testkit.Write(t, within.Folder, "a.csv", "Item,Amount\na,1\nb,2\nc,4\n")
	for limit, want := range map[int]string{2: "Costs (2 / 3)", 3: "Costs"} {
		for _, groups := range [][]string{{}, {"Item"}} {
			arguments := testkit.Arguments(
				"path",
				"a.csv",
				"chart",
				"pie",
				"title",
				"Costs",
				"limit",
				limit,
				"group_by",
				groups,
			)
			output, err := called.Call(
				t.Context(),
				tool.Invocation{Arguments: arguments, Fence: within, Plan: called.Plan(within, arguments)},
			)
			testkit.OK(t, err)
			testkit.Equal(t, output.Chart.Title, want)
		}
	}
}
