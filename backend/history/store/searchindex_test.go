package store

import (
	"strings"
	"testing"
)

func TestSearchCoversAllOfALongMessage(t *testing.T) {
	s := newStore(t, "a")
	const filler = "and "
	// The first word lies across the end of a passage.
	long := strings.Repeat(
		filler,
		maxPassageBytes/len(filler)-1,
	) + "zanzibar " + strings.Repeat(
		filler,
		maxPassageBytes/2,
	) + "timbuktu"
	must(t, s.MakeSearchable(viewOf("a", long+"|Read")))
	expectHits(t, s, "zanzibar timbuktu", "a1")
	expectHits(t, s, "ibar", "")

	must(t, s.MakeSearchable(viewOf("a", "Short|Read")))
	expectHits(t, s, "timbuktu", "")
}
