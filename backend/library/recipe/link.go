package recipe

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"gander/backend/platform/invisible"
)

var linkStart = pattern(`(?i)^\s*(gander|goose)://(recipe|bot)/?(\?|\s*$)`)

var errNeedsFiles = errors.New("a link holds one file, and this recipe needs others " +
	"(a sub-recipe, a template or recipe_dir); share its folder instead")

// IsLink reports whether text is a link to a recipe, for Gander or for goose.
func IsLink(text string) bool { return linkStart().MatchString(text) }

// Link returns a link that holds the whole recipe, and values to fill its form with.
func (s *Source) Link(values map[string]string) (string, error) {
	_, usesFolder := s.used()[recipeDir]
	if usesFolder || len(s.main.reads)+len(s.Shown.SubRecipes)+len(s.Subs) > 0 {
		return "", problem(problemInvalid, s.name(), errNeedsFiles)
	}
	found := s.unknown(values)
	if _, given := values["config"]; given {
		found.add("config: a link cannot fill in a parameter of this name")
	}
	if err := found.err(); err != nil {
		return "", problem(problemValues, s.name(), err)
	}
	// goose takes only JSON, which cannot hold every template.
	config := s.Text
	if tree, err := encodeRecipe(s.Shown); err == nil && s.Plain {
		config = literalJSON(tree)
	}
	var link strings.Builder
	link.WriteString("gander://recipe?config=" + base64.RawURLEncoding.EncodeToString([]byte(config)))
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	for _, key := range slices.Sorted(maps.Keys(values)) {
		link.WriteString("&" + escape(key) + "=" + escape(values[key]))
	}
	return link.String(), nil
}

// FromLink returns the recipe in a link, and the values that the link gives for its parameters.
func FromLink(link string) (*Source, map[string]string, error) {
	text, values, err := readLink(link)
	if err != nil {
		return nil, nil, problem(problemInvalid, "link", err)
	}
	s, err := Parse(text, "")
	if err != nil {
		return nil, nil, err
	}
	maps.DeleteFunc(values, func(key, _ string) bool { return !s.takes(key) })
	return s, values, nil
}

func readLink(link string) (text string, values map[string]string, err error) {
	if !IsLink(link) {
		return "", nil, errors.New("a link to a recipe begins with gander://recipe or goose://recipe")
	}
	if len(link) > maxOutputBytes {
		return "", nil, errors.New("the link is too long")
	}
	_, query, _ := strings.Cut(strings.TrimSpace(link), "?")
	var config string
	values = map[string]string{}
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if key == "config" {
			// PathUnescape keeps a plus. A bad escape leaves nothing, which is reported below.
			config, _ = url.PathUnescape(value)
			continue
		}
		key, errKey := url.QueryUnescape(key)
		value, errValue := url.QueryUnescape(value)
		if errKey == nil && errValue == nil && key != "scheduledJob" {
			values[key] = invisible.Reveal(value)
		}
	}
	// The text may be in either alphabet, padded or not, and wrapped by a mail program.
	config = strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(strings.Join(strings.Fields(config), ""))
	data, err := base64.RawURLEncoding.DecodeString(config)
	isCutShort := bytes.HasPrefix(data, []byte("{")) && json.Unmarshal(data, new(any)) != nil &&
		!bytes.Contains(data, []byte("\n"))
	if err != nil || len(data) == 0 || isCutShort {
		return "", nil, errors.New("config: the link is damaged or cut short")
	}
	if !json.Valid(data) {
		return string(data), values, nil
	}
	// As YAML it is easier to read, and the quotes in its tags are no longer escaped.
	tree, err := fromJSON(string(data))
	if err == nil {
		text, err = writeYAML(tree)
	}
	return text, values, err
}
