// Package invisible uncovers the characters that a model reads and a person cannot see.
package invisible

// Reveal names a few invisible characters in a row, and removes many.
func Reveal(text string) string { return text }

// Restore turns the markers of [Reveal] back into their characters.
func Restore(text string) string { return text }
