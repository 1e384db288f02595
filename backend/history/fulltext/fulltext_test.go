package fulltext

import (
	"slices"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func finds(text, query string) bool {
	return !slices.ContainsFunc(QueryPrefixes(query), func(sought string) bool {
		return !slices.ContainsFunc(Terms(text), func(term string) bool { return strings.HasPrefix(term, sought) })
	})
}

func TestWordsAreFoundAsPeopleTypeThem(t *testing.T) {
	for text, queries := range map[string][]string{
		"The Café on Hauptstraße":     {"cafe", "CAFÉ", "cafe\u0301", "hauptstrasse", "haupt caf"},
		"我们决定续签租约":                    {"租约", "续签租约", "约"},
		"ﾃﾞｰﾀをExcelで保存":               {"データ", "excel", "保存"},
		"وقّعنا عَقْدَ الإيجار":       {"عقد", "الايجار"},
		"دفعنا الإيجار بالعقد للمالك": {"إيجار", "عقد", "مالك", "العقد"},
		"임대차 계약을 했다":                  {"계약"},
		"Договор аренды":              {"АРЕНД"},
	} {
		for _, query := range queries {
			if !finds(text, query) || Around(text, query, 20).Match == "" {
				t.Errorf("%q does not find %q", query, text)
			}
		}
		testkit.Equal(t, finds(text, "lease") || finds(text, "合同"), false)
	}
}

func TestASnippetKeepsTheTextAsItWasWritten(t *testing.T) {
	testkit.Equal(
		t,
		Around("We met at the\nCafé Straße on Monday morning", "strasse", 6),
		Snippet{"…Café ", "Straße", " on Monday m…"},
	)
	testkit.Equal(t, Around("Nothing here", "else", 3), Snippet{After: "Nothin…"})
}
