package pdf

import (
	"fmt"
	"testing"

	"gander/backend/testkit"
)

func TestColumnsOfProseAreNotInterleaved(t *testing.T) {
	var words []word
	for column, name := range []string{"left", "right"} {
		for row := range 10 {
			x := float64(column * 300)
			y := float64(700 - 12*row)
			words = append(
				words,
				word{box: box{x, y, x + 250, y + 12}, text: fmt.Sprintf("a long line in the %s column %d", name, row)},
			)
		}
	}
	testkit.Contains(
		t,
		layOut(words),
		"left column 0\na long line in the left column 1",
		"left column 9\na long line in the right column 0",
	)
}

func TestAWrappedCellStaysInItsRowOnATurnedPage(t *testing.T) {
	at := func(text string, x, y float64) word {
		return word{box: box{y, -x - 50, y + 12, -x}, text: text, turns: 1}
	}
	words := []word{
		at("Item", 0, 100),
		at("Sum", 200, 100),
		at("Long", 0, 80),
		at("name", 0, 68),
		at("5.00", 200, 74),
		at("Thanks", 0, 20),
	}
	testkit.Equal(t, layOut(words), "|Item|Sum|\n|-|-|\n|Long name|5.00|\n\nThanks")
}
