package text

import (
	"testing"

	"gander/backend/testkit"
)

func TestTheNearestNamesComeFirstAndOthersNotAtAll(t *testing.T) {
	names := []string{"Amount paid", "Date", "AMOUNTS", "Customer", "销售金额"}
	testkit.Equal(t, Nearest("amount", names), []string{"AMOUNTS", "Amount paid"})
	testkit.Equal(t, Nearest("Custmer", names), []string{"Customer"})
	testkit.Equal(t, Nearest("销售金", names), []string{"销售金额"})
	testkit.Equal(t, Nearest("Region", names), nil)
	testkit.Equal(t, Nearest("", names), nil)
}
