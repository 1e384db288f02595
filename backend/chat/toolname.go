package chat

import (
	"regexp"
	"strings"
)

// MaxToolName is the longest tool name that every provider takes.
const MaxToolName = 64

var illegalInName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// LegalToolName changes a name into the form that every provider takes.
func LegalToolName(name string) string {
	name = illegalInName.ReplaceAllString(name, "_")
	if name == "" || strings.ContainsRune("0123456789_-", rune(name[0])) {
		name = "t" + name
	}
	return name[:min(len(name), MaxToolName)]
}
