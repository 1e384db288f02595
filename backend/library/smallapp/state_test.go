package smallapp

import (
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestWhatWasEnteredOutlastsAChangeAndGoesWithTheApp(t *testing.T) {
	box := Store{Folder: t.TempDir(), Changed: func() {}}
	testkit.OK(t, box.Save("List", "<p>One"))
	testkit.OK(t, box.Keep("List", map[string]string{"a": "milk</script>", "b": "eggs"}, nil))
	testkit.OK(t, box.Keep("list", map[string]string{"c": "rice"}, []string{"b"}))
	testkit.OK(t, box.Save("List", "<!DOCTYPE html><p>Two"))
	page, err := box.Open("List")
	testkit.OK(t, err)
	testkit.Contains(t, page, "<!DOCTYPE html><script>", "milk", "rice", "<p>Two")
	testkit.Lacks(t, page, "eggs")
	testkit.Equal(t, []int{strings.Count(page, "</script>"), len(box.All())}, []int{1, 1})

	testkit.OK(t, box.Remove("List"))
	testkit.Problem(t, box.Keep("List", map[string]string{"a": "late"}, nil), "problem.appGone")
	testkit.Equal(t, len(testkit.Names(box.Folder)), 0)
}
