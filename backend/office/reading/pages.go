package reading

import (
	"fmt"
	"strconv"
	"strings"
)

// ParsePages returns the numbers, from 1, that a list such as "1-3,7" names among count pages or slides.
// An empty list names them all, and a range may run past the end.
func ParsePages(list string, count int, noun string) ([]int, error) {
	if strings.TrimSpace(list) == "" {
		list = "1-"
	}
	var pages []int
	taken := map[int]bool{}
	for part := range strings.SplitSeq(strings.NewReplacer(" ", "", "–", "-").Replace(list), ",") {
		first, last, ok := parsePageRange(part, count)
		if !ok {
			return nil, fmt.Errorf("%q is not a list of %s such as 1-3,7", list, noun)
		}
		if first > count {
			return nil, fmt.Errorf("it has only %d %s", count, noun)
		}
		for page := first; page <= min(last, count); page++ {
			if !taken[page] {
				taken[page] = true
				pages = append(pages, page)
			}
		}
	}
	return pages, nil
}

// parsePageRange reads "7", "1-3" or "51-".
func parsePageRange(written string, count int) (first, last int, ok bool) {
	from, to, isRange := strings.Cut(written, "-")
	first, err := strconv.Atoi(from)
	switch {
	case err != nil || first < 1:
		return 0, 0, false
	case !isRange:
		return first, first, true
	case to == "":
		return first, max(first, count), true
	}
	last, err = strconv.Atoi(to)
	return first, last, err == nil && last >= first
}

// FormatPages is the reverse of [ParsePages].
func FormatPages(pages []int) string {
	var parts []string
	for i := 0; i < len(pages); i++ {
		first := pages[i]
		for i+1 < len(pages) && pages[i+1] == pages[i]+1 {
			i++
		}
		if pages[i] == first {
			parts = append(parts, strconv.Itoa(first))
		} else {
			parts = append(parts, fmt.Sprintf("%d-%d", first, pages[i]))
		}
	}
	return strings.Join(parts, ",")
}
