package text

import (
	"cmp"
	"strings"
)

const digits = "0123456789"

// CompareNames orders names as people count, with "scan 2" before "scan 10".
func CompareNames(a, b string) int {
	for restA, restB := a, b; restA != "" && restB != ""; {
		partA := leadingPart(restA)
		partB := leadingPart(restB)
		if order := compareParts(partA, partB); order != 0 {
			return order
		}
		restA = restA[len(partA):]
		restB = restB[len(partB):]
		if (restA == "") != (restB == "") {
			return cmp.Compare(len(restA), len(restB))
		}
	}
	return strings.Compare(a, b)
}

// leadingPart returns the number that a name starts with, or else its first byte.
func leadingPart(name string) string {
	return name[:max(1, len(name)-len(strings.TrimLeft(name, digits)))]
}

func compareParts(a, b string) int {
	if !strings.ContainsAny(a, digits) || !strings.ContainsAny(b, digits) {
		return strings.Compare(a, b)
	}
	a = strings.TrimLeft(a, "0")
	b = strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}
