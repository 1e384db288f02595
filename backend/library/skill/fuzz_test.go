package skill

import (
	"strings"
	"testing"
)

func FuzzTheBodyIsPartOfTheFile(f *testing.F) {
	f.Add("---\nname: a\ndescription: Use when: it rains\n---\nBody")
	f.Add("---\ndescription: >\n  folded\ntools: [a, b]\n---\n")
	f.Fuzz(func(t *testing.T, content string) {
		if _, body, err := splitFrontMatter(content); err == nil && !strings.Contains(content, body) {
			t.Errorf("the body is %q", body)
		}
	})
}
