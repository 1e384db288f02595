package reading

import (
	"fmt"
	"testing"

	"gander/backend/testkit"
)

func TestListsOfPages(t *testing.T) {
	pages, err := ParsePages("7, 1-3,2,9-", 10, "pages")
	testkit.OK(t, err)
	testkit.Equal(t, FormatPages(pages), "7,1-3,9-10")
	for _, bad := range []string{"0", "3-1", "x", "1-x"} {
		_, err := ParsePages(bad, 10, "pages")
		testkit.Contains(t, fmt.Sprint(err), "such as 1-3,7")
	}
}
