package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Blocklist is a file of domains, which the user may edit at any time.
type Blocklist struct {
	Path string

	mu      sync.Mutex
	content []byte
	domains map[string]bool
}

// Check fails for a host that is in one of the domains.
func (b *Blocklist) Check(host string) error {
	domains, err := b.current()
	if err != nil {
		return fmt.Errorf("the list of blocked domains cannot be read: %w", err)
	}
	for more := true; more; _, host, more = strings.Cut(host, ".") {
		if domains[host] {
			return errBlocked
		}
	}
	return nil
}

// current returns the domains that the file lists now. It compares the content, because a file's time and size can miss
// a change.
func (b *Blocklist) current() (map[string]bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	content, err := os.ReadFile(b.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if !bytes.Equal(content, b.content) {
		text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
		if err != nil {
			return nil, err
		}
		b.content = content
		// The zero bytes are what is left of UTF-16 that has no byte order mark.
		b.domains = parseDomains(strings.ReplaceAll(string(text), "\x00", ""))
	}
	return b.domains, nil
}

func parseDomains(text string) map[string]bool {
	domains := map[string]bool{}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		names := strings.Fields(line)
		if len(names) > 1 {
			// A hosts file gives an address first, and names this computer without meaning to block it.
			if _, err := netip.ParseAddr(names[0]); err == nil {
				names = slices.DeleteFunc(names[1:], func(name string) bool { return name == "localhost" })
			}
		}
		for _, name := range names {
			if pasted, err := url.Parse(name); err == nil && pasted.Host != "" {
				name = pasted.Hostname()
			}
			if domain, valid := canonical(strings.TrimLeft(name, "*.")); valid {
				domains[domain] = true
			}
		}
	}
	return domains
}
