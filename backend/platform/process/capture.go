package process

import (
	"strings"
	"sync"
)

// A Capture is a writer that keeps the start and the end of a child's output,
// and so uses bounded memory however much the child prints.
type Capture struct {
	// Keep is how many bytes are kept at each end.
	Keep int

	mu         sync.Mutex
	head, tail []byte
	total      int
}

func (c *Capture) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.total += len(data)
	room := min(len(data), c.Keep-len(c.head))
	c.head = append(c.head, data[:room]...)
	c.tail = append(c.tail, data[room:]...)
	if len(c.tail) > 2*c.Keep {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-c.Keep:]...)
	}
	return len(data), nil
}

// Len is the number of bytes written so far.
func (c *Capture) Len() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.total
}

// String returns the output, with a mark where the middle is missing.
func (c *Capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	gap := ""
	if c.total > len(c.head)+len(c.tail) {
		gap = "\n[… the middle of the output was not kept …]\n"
	}
	return strings.ToValidUTF8(string(c.head)+gap+string(c.tail), "\uFFFD")
}
