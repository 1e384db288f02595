package spreadsheet

import (
	"fmt"
	"testing"

	"gander/backend/testkit"
)

func TestABadRangeIsNamed(t *testing.T) {
	for _, bad := range []string{"B2:A1", "A1:", "1A"} {
		_, err := ParseArea(bad)
		testkit.Contains(t, fmt.Sprint(err), "such as A1:D50")
	}
}
