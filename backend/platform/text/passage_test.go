package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestARevisionKeepsTheCharactersThatItDoesNotMean(t *testing.T) {
	for _, c := range []struct{ content, before, after, want string }{
		{"It costs 5\u00a0euros.", "costs 5 euros", "costs 6 euros", "It costs 6\u00a0euros."},
		{"“Ann’s” cafe\u0301 – old", `"Ann's" café - old`, `"Ann's" café - new`, "“Ann’s” cafe\u0301 – new"},
		{"a\u200f b\u200f c", "b", "x", "a\u200f x\u200f c"},
		{"the ﬁrst of\u00adfer", "first offer", "first offer stands", "the ﬁrst of\u00adfer stands"},
		{"wait… now", "wait... now", "wait. now", "wait. now"},
	} {
		places := find(c.content, c.before, nextTyped)
		if len(places) != 1 {
			t.Fatalf("%q is at %v in %q", c.before, places, c.content)
		}
		at := places[0]
		if got := c.content[:at.From] + Revise(
			c.content[at.From:at.To],
			c.before,
			c.after,
		) + c.content[at.To:]; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestWhatReadsDifferentlyIsNotFound(t *testing.T) {
	for content, passage := range map[string]string{"10²": "102", "ﬁn": "in", "cafe\u0301": "cafe", "Ann": "ann", "a": "\u200b"} {
		if places := find(content, passage, nextTyped); places != nil {
			t.Errorf("%q is found in %q", passage, content)
		}
	}
}

func TestAnyRevisionReadsAsItWasTyped(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{
		"a",
		"bc",
		" ",
		"\u00a0",
		"’",
		"'",
		"e\u0301",
		"é",
		"…",
		".",
		"\r\n",
		"\n",
		"\u200b",
		"ﬁ",
		"한",
		"\u1112\u1161\u11ab",
		"\xff",
	}
	some := func() string {
		var made strings.Builder
		for range random.IntN(8) {
			made.WriteString(pieces[random.IntN(len(pieces))])
		}
		return made.String()
	}
	for range 3000 {
		passage := "<" + some() + ">"
		content := some() + passage + some()
		places := find(content, Fold(passage), nextTyped)
		if len(places) != 1 || content[places[0].From:places[0].To] != passage {
			t.Fatalf("%q is at %v in %q", passage, places, content)
		}
		after := some()
		if got := Revise(passage, Fold(passage), after); Fold(got) != Fold(after) {
			t.Fatalf("%q became %q, not %q", passage, got, after)
		}
	}
}
