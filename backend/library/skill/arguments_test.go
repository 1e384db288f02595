package skill

import (
	"testing"

	"gander/backend/testkit"
)

func TestPricesAreNoArguments(t *testing.T) {
	for _, prices := range []string{
		"Bread is $4.50 a loaf. Delivery costs $5.",
		"Rolls are $1.20, cakes $1,200 and buns $2.",
		"A roll costs $1, and a bun is $2 each.",
		"Tips run $1-2, or US$1. Budget: $1k.",
	} {
		testkit.Equal(t, Skill{Body: prices}.filled("two loaves"), prices+"\n\nARGUMENTS: two loaves")
	}
	mixed := Skill{Body: `Quote $1 for $2. Bread is $1.50, delivery $5, a bag \$1.`}
	testkit.Equal(t, mixed.filled("Ann rye"), "Quote Ann for rye. Bread is $1.50, delivery $5, a bag $1.")
	testkit.Equal(t, Skill{Hint: "[who] [what]", Body: "Bake $2."}.filled("Ann rye"), "Bake rye.")
}
