package pdf

import "errors"

// These limits bound the work on one page. A page that is over one, such as a map, comes as a picture.
const (
	maxGlyphs  = 60_000
	maxObjects = 100_000
	// maxVisits is how many things the searches of one index may pass in all, which takes under a second.
	maxVisits = 100_000_000
	// maxCells is how many cells a table may have.
	maxCells = 1_000_000
)

var errIntricate = errors.New("the page has too many parts")

// checkLimit gives up a page from however deep in its reading. [document.layOutPage] recovers.
func checkLimit(amount, limit int) {
	if amount > limit {
		panic(errIntricate)
	}
}
