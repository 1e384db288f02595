package toolshim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gander/backend/chat"
)

// taken stands where a value was found, so that none is found twice.
const taken = "\x00"

var (
	// literalBackslash matches a backslash that escapes nothing, as in a path on Windows.
	literalBackslash = regexp.MustCompile(`(?:^|[^\\])(?:\\\\)*\\[^\\nt"']|\b[A-Za-z]:\\[^\\]`)
	unescaper        = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\"`, `"`, `\'`, `'`)
	// scaffolding matches the form of a call, in any notation: labels, tags, and the punctuation between values.
	scaffolding = regexp.MustCompile(
		`[\w-]+["'”\s]*[=:]|</?[\w|:-]+|\bfunctions\.|` + "```\\w*|" + `(?m:^\s*- )|/>|[\s{}\[\]()<>"'“”‘’,:;=|\x00]`,
	)
)

// writtenCalls cuts off what follows the calls, which is the model's guess at their results.
func writtenCalls(garbled string) string {
	garbled, _, _ = strings.Cut(garbled, "<tool_result")
	const closing = "</tool_call>"
	if at := strings.LastIndex(garbled, closing); at >= 0 {
		return garbled[:at+len(closing)]
	}
	return garbled
}

// A value is one text, number or truth value among a call's arguments.
type value struct {
	// key is "" for an item of a list.
	key     string
	pattern string
}

// isFaithful reports whether calls say what the garbled text does, no more and no less. An interpreter may change
// the form, but a small one also corrects names, drops arguments and picks a tool that was not asked for.
func isFaithful(garbled string, calls []chat.Call) bool {
	if !literalBackslash.MatchString(garbled) {
		garbled = unescaper.Replace(garbled)
	}
	var values []value
	var words []string
	for _, call := range calls {
		decoder := json.NewDecoder(bytes.NewReader(call.Arguments))
		decoder.UseNumber()
		var arguments any
		if decoder.Decode(&arguments) != nil {
			return false
		}
		values = append(values, valuesIn("", arguments)...)
	}
	// The longest go first, since a short one may also be a part of them.
	slices.SortStableFunc(values, func(a, b value) int { return cmp.Compare(len(b.pattern), len(a.pattern)) })
	for _, v := range values {
		var isFound bool
		garbled, isFound = v.takeFrom(garbled)
		if !isFound {
			return false
		}
		if v.key != "" {
			words = append(words, regexp.QuoteMeta(v.key))
		}
	}
	for _, call := range calls {
		if !mentions(garbled, call.Tool) {
			return false
		}
		words = append(words, spellings(call.Tool))
	}
	for _, word := range words {
		garbled = regexp.MustCompile(`(?i)([^</\w])`+word+`\b(["'”\s]*[=:])?`).ReplaceAllString(garbled, "$1")
	}
	return scaffolding.ReplaceAllString(garbled, "") == ""
}

// spellings returns a pattern for a tool's name, with or without its underscores.
func spellings(tool string) string { return strings.ReplaceAll(regexp.QuoteMeta(tool), "_", "[ _-]?") }

func mentions(text, tool string) bool { return matches(`(?i)\b`+spellings(tool)+`\b`, text) }

func valuesIn(key string, decoded any) (values []value) {
	switch decoded := decoded.(type) {
	case map[string]any:
		for key, inner := range decoded {
			values = append(values, valuesIn(key, inner)...)
		}
	case []any:
		for _, inner := range decoded {
			values = append(values, valuesIn("", inner)...)
		}
	case nil:
		values = append(values, value{key: key, pattern: "(?i:null|none)"})
	case bool:
		values = append(values, value{key: key, pattern: fmt.Sprintf("(?i:%t)", decoded)})
	case string:
		values = append(values, value{key: key, pattern: cmp.Or(regexp.QuoteMeta(decoded), `""|''`)})
	case json.Number:
		values = append(values, value{key: key, pattern: regexp.QuoteMeta(decoded.String())})
	}
	return values
}

// takeFrom removes the value from text. Where the text names its key, it has to stand after that.
func (v value) takeFrom(text string) (string, bool) {
	before := `(?:^|[^\pL\pN_])`
	label := `\b` + regexp.QuoteMeta(v.key) + `["'”\s]*(?:[=:>]|</\w+>\s*<\w+>)`
	if v.key != "" && matches(label, text) {
		before = label + `[\s"'“‘]*?`
	}
	pattern, err := regexp.Compile(before + `(` + v.pattern + `)(?:$|[^\pL\pN_])`)
	if err != nil {
		return text, false
	}
	at := pattern.FindStringSubmatchIndex(text)
	if at == nil {
		return text, false
	}
	return text[:at[2]] + taken + text[at[3]:], true
}

func matches(pattern, text string) bool {
	// A pattern that is too large to compile matches nothing.
	matched, _ := regexp.MatchString(pattern, text)
	return matched
}
