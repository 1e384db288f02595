package markdown

import (
	"fmt"
	"strings"
)

// Shapes counts a slide's shapes that have no text, given the kind of each, as in "[Shapes: 2 × ellipse, arrow]".
// Bare rectangles and lines are the usual decoration, and are left out.
func Shapes(all []string) string {
	const maxKinds = 20
	var kinds []string
	counts := map[string]int{}
	for _, kind := range all {
		if kind == "rect" || kind == "line" || counts[kind] == 0 && len(kinds) == maxKinds {
			continue
		}
		if counts[kind] == 0 {
			kinds = append(kinds, kind)
		}
		counts[kind]++
	}
	if len(kinds) == 0 {
		return ""
	}
	for i, kind := range kinds {
		if counts[kind] > 1 {
			kinds[i] = fmt.Sprintf("%d × %s", counts[kind], kind)
		}
	}
	return Mark("Shapes", strings.Join(kinds, ", "))
}
