package tool

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"gander/backend/model/provider"
)

// maxFound is how many tools are loaded for words that are not their names.
const maxFound = 5

// fillerWords say nothing about which tool is meant.
var fillerWords = strings.Fields(`a an and any are as at be by can do for from i in into is it me my need of on or
	please some that the this to tool tools use want with`)

// wordsOf cuts text into words. A tool's name stays one word.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' && c != '-'
	})
}

// named returns the names of the tools that the words name exactly, with or without their extension's prefix.
func named(tools []provider.Tool, words []string) []string {
	var names []string
	for _, tool := range tools {
		_, short, _ := strings.Cut(tool.Name, "__")
		isNamed := slices.ContainsFunc(words, func(word string) bool {
			// A plain word such as "search" is the short name of many tools, and so names none.
			return strings.EqualFold(word, tool.Name) ||
				strings.ContainsAny(short, "_-") && strings.EqualFold(word, short)
		})
		if isNamed && len(names) < maxLoaded {
			names = append(names, tool.Name)
		}
	}
	return names
}

// stemsOf returns the words of some texts in lower case, cut at underscores, and without fillers or a plural's "s".
func stemsOf(texts ...string) []string {
	var stems []string
	parted := strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(strings.Join(texts, " ")))
	for _, word := range wordsOf(parted) {
		if !slices.Contains(fillerWords, word) && word != "s" {
			stems = append(stems, strings.TrimSuffix(word, "s"))
		}
	}
	return stems
}

// A candidate is a tool, prepared for matching.
type candidate struct {
	name                        string
	nameStems, descriptionStems []string
}

// How much a word counts, by where it stands.
const (
	weightEndsName      = 4
	weightInName        = 3
	weightInDescription = 1
)

// weight returns how much it counts that the tool has a stem, or 0 if it lacks that.
func (c candidate) weight(stem string) float64 {
	// A stem also matches a longer word, as "schedul" does "scheduled" and "event" does "createEvent".
	const minPartLength = 3
	matches := func(own string) bool { return own == stem || len(stem) >= minPartLength && strings.Contains(own, stem) }
	begins := func(own string) bool {
		return own == stem || len(stem) >= minPartLength && strings.HasPrefix(own, stem)
	}
	switch {
	case len(c.nameStems) > 0 && matches(c.nameStems[len(c.nameStems)-1]):
		return weightEndsName
	case slices.ContainsFunc(c.nameStems, matches):
		return weightInName
	case slices.ContainsFunc(c.descriptionStems, begins):
		return weightInDescription
	}
	return 0
}

// bestMatches returns the names of the tools that fit some words best. A word counts for more the fewer tools have it.
// A tool fits if a word is in its name, or if half of the words, or two of them, are in its description.
func bestMatches(tools []provider.Tool, words []string) []string {
	var candidates []candidate
	for _, tool := range tools {
		candidates = append(candidates, candidate{tool.Name, stemsOf(tool.Name), stemsOf(tool.Description)})
	}
	stems := slices.Compact(slices.Sorted(slices.Values(stemsOf(words...))))
	scores := map[string]float64{}
	evidence := map[string]float64{}
	for _, stem := range stems {
		weights := map[string]float64{}
		for _, candidate := range candidates {
			if weight := candidate.weight(stem); weight > 0 {
				weights[candidate.name] = weight
			}
		}
		for name, weight := range weights {
			scores[name] += weight / float64(len(weights))
			evidence[name] += weight
		}
	}
	enough := min(2*weightInDescription, float64(len(stems))/2)
	maps.DeleteFunc(scores, func(name string, _ float64) bool { return evidence[name] < enough })
	names := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
	return names[:min(len(names), maxFound)]
}
