package recipe

import (
	"slices"
	"strings"
)

// typedWord is a phrase in quotes, or a run without spaces. People write prose here, so a
// quote counts only around a whole word: the one in "don't" opens nothing.
var typedWord = pattern(`(?s)^\s*(?:(--[\w-]+=)?(?:"([^"]*)"|'([^']*)'|[“„]([^“”]*)[”“]|‘([^’]*)’)(?:\s|$)|(\S+))`)

// A word is one argument, and the text that it was typed as.
type word struct {
	text, typed string
	quoted      bool
}

func splitWords(typed string) []word {
	var words []word
	for {
		parts := typedWord().FindStringSubmatch(typed)
		if parts == nil {
			return words
		}
		flag := parts[1]
		unquoted := parts[6]
		words = append(words, word{text: strings.Join(parts[1:], ""), typed: parts[0], quoted: flag+unquoted == ""})
		typed = typed[len(parts[0]):]
	}
}

// Arguments reads the words after a slash command. Any parameter can be given as "--key value". The other
// words go in order to those that are not optional, and if there is only one, it takes them all.
func (s *Source) Arguments(typed string) (map[string]string, error) {
	values := map[string]string{}
	var loose []word
	var found faults
	for words := splitWords(typed); len(words) > 0; words = words[1:] {
		flag, isFlag := strings.CutPrefix(words[0].text, "--")
		key, value, joined := strings.Cut(flag, "=")
		key = strings.ReplaceAll(key, "-", "_")
		switch {
		case !isFlag || words[0].quoted || flag == "":
			loose = append(loose, words[0])
		case !s.takes(key):
			found.add("--%.40s: the recipe has no such parameter", key)
		case joined:
			values[key] = value
		case len(words) > 1 && (words[1].quoted || !strings.HasPrefix(words[1].text, "--")):
			values[key] = words[1].text
			words = words[1:]
		default:
			found.add("--%s: needs a value", key)
		}
	}
	open := slices.DeleteFunc(slices.Clone(s.Shown.Parameters), func(p Parameter) bool {
		_, given := values[p.Key]
		return given || p.Requirement == Optional
	})
	if len(open) == 1 && len(loose) > 1 {
		var all strings.Builder
		for _, w := range loose {
			all.WriteString(w.typed)
		}
		loose = []word{{text: strings.TrimSpace(all.String())}}
	}
	for i, w := range loose {
		if i == len(open) {
			found.add("%.40q: there are more words than parameters; put quotes around a value that has spaces", w.text)
			break
		}
		values[open[i].Key] = w.text
	}
	if err := found.err(); err != nil {
		return nil, problem(problemValues, s.name(), err)
	}
	return values, nil
}
