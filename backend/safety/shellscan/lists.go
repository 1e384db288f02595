package shellscan

import (
	"regexp"
	"strings"
	"sync"
)

// inList reports whether name is one of the words of a list that spaces separate.
func inList(list, name string) bool {
	if name == "" || !strings.Contains(list, name) {
		return false
	}
	for item := range strings.SplitSeq(list, " ") {
		if item == name {
			return true
		}
	}
	return false
}

// lazyRegexp compiles the alternatives at their first use, which keeps the cost out of Gander's launch.
func lazyRegexp(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

// A set keeps its items in the order in which they first came.
type set struct {
	items []string
	seen  map[string]bool
}

func (s *set) add(items ...string) {
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	for _, item := range items {
		if !s.seen[item] {
			s.seen[item] = true
			s.items = append(s.items, item)
		}
	}
}
