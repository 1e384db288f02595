package secret

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Scrubber returns a function that takes secrets out of text that is to leave this computer:
// every one that is saved, and whatever looks like one. It fails while the keychain is locked.
func (s *Store) Scrubber(ctx context.Context) (func(string) string, error) {
	// Reading all secrets has each hidden from now on.
	_, err := s.All(ctx)
	return s.SeenScrubber(), err
}

// SeenScrubber is [Store.Scrubber] for the secrets that have been read so far.
func (s *Store) SeenScrubber() func(string) string {
	return func(text string) string { return maskByPattern(s.Redact(text)) }
}

// Shows reports whether a text has something in it that looks like a secret.
func Shows(text string) bool { return maskByPattern(text) != text }

// RedactLikely returns a [Store.Redact] that also hides whatever looks like a secret in a text, wherever it stands.
// It is for when a saved secret cannot be read, and so cannot be looked for.
func (s *Store) RedactLikely(text string) func(string) string {
	var likely Redactor
	for _, key := range keyPattern().FindAllString(text, -1) {
		// A key is hidden line by line, since each format has its own way to write the end of a line.
		for line := range strings.Lines(key) {
			likely.Hide(strings.TrimSpace(line))
		}
	}
	labelled := labelledPattern().FindAllStringSubmatch(text, -1)
	inAddresses := addressPattern().FindAllStringSubmatch(text, -1)
	for _, found := range slices.Concat(labelled, inAddresses) {
		likely.Hide(found[2])
	}
	return func(text string) string { return likely.Redact(s.Redact(text)) }
}

// These compile on first use, which keeps the work out of start-up. In the last two, the second group is the secret.
var (
	keyPattern = lazyRegexp(strings.Join([]string{
		`\b(?:sk|pk|rk)[-_][\w-]{16,}`,
		`\b(?:gh[pousr]|github_pat|hf|gsk|xox[a-z]|glpat|npm|tvly)[-_][\w-]{16,}`,
		`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
		`\bAIza[\w-]{30,}`,
		`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+`,
		`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|\z)`,
	}, "|"))
	labelledPattern = lazyRegexp(
		`(?i)(\bBearer\s+|Authorization["']?:\s*["']?Basic\s+|` +
			`(?:password|passwd|secret|token|api[_-]?key)(?:[_-]\w*key)?["']?\s*[:=]\s*["']?)([^\s"'&,@\\]{6,})`,
	)
	addressPattern = lazyRegexp(`(://[^\s/:@]+:)([^\s/@]+)@`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func maskByPattern(text string) string {
	text = keyPattern().ReplaceAllString(text, Mask)
	text = addressPattern().ReplaceAllString(text, "$1"+Mask+"@")
	return labelledPattern().ReplaceAllString(text, "$1"+Mask)
}
