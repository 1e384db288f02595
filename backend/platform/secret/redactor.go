package secret

import (
	"slices"
	"strings"
	"sync"
)

// Mask is what stands in place of a secret.
const Mask = "[hidden]"

// Shorter values, such as "true" or a port, turn up in honest text too often to be hidden.
const shortestHidden = 8

// A Redactor takes the secrets that this process has seen out of text.
type Redactor struct {
	mu sync.Mutex
	// values is sorted with the longest first, since one secret may contain another.
	values []string
}

// Hide adds a secret.
func (r *Redactor) Hide(value string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(value) >= shortestHidden && !slices.Contains(r.values, value) {
		r.values = append(r.values, value)
		slices.SortFunc(r.values, func(a, b string) int { return len(b) - len(a) })
	}
}

// Redact returns text with each secret replaced by a mark.
func (r *Redactor) Redact(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, value := range r.values {
		text = strings.ReplaceAll(text, value, Mask)
	}
	return text
}
