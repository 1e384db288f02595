package disk

import (
	"path/filepath"
	"strings"
	"unicode"

	"gander/backend/chat"
)

// LegalName makes a file's name legal on every disk, and keeps its extension.
func LegalName(name string) string {
	name = strings.Map(func(c rune) rune {
		if strings.ContainsRune(`<>:"/\|?*`, c) || !unicode.IsGraphic(c) {
			return ' '
		}
		return c
	}, name)
	ending := chat.Head(filepath.Ext(name), 12)
	stem := strings.Trim(chat.Head(strings.TrimSuffix(name, filepath.Ext(name)), 120), " .")
	// The stem may be empty, or name a device on Windows.
	if !filepath.IsLocal(stem) {
		stem += "_"
	}
	return stem + strings.TrimRight(ending, " .")
}
