package recipe

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/invisible"
)

var numberSyntax = pattern(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)

// People answer a yes-or-no question in their own language.
const (
	yesWords = "true yes ja sí si oui はい 是 نعم"
	noWords  = "false no nein non いいえ 否 不 لا"
)

// Fits reports whether a value is of the parameter's kind, or is its default. It reads no file.
func (p Parameter) Fits(value string) bool {
	if p.Default != nil && (value == "" || value == *p.Default) {
		return true
	}
	_, err := p.accept(value, func(string) (string, error) { return "", nil })
	return err == nil
}

// DefaultFits reports whether the default is absent, empty or of the parameter's kind.
func (p Parameter) DefaultFits() bool {
	if p.Default == nil || *p.Default == "" {
		return true
	}
	_, err := p.accept(*p.Default, nil)
	return err == nil
}

// AsAnswered returns a value as the same answer in a form would be:
// "Yes" as true, and a choice in its own letter case.
func (p Parameter) AsAnswered(written string) string {
	if p.Type != InputBoolean && p.Type != InputSelect {
		return written
	}
	answer, err := p.accept(written, nil)
	if err != nil {
		return written
	}
	return answer
}

func (p Parameter) origin() origin {
	switch {
	case p.Type == InputNumber:
		return fromNumber
	case p.Type == InputBoolean || p.Type == InputDate || p.Type == InputSelect && len(p.Options) > 0:
		return fromChoice
	default:
		return fromUser
	}
}

// sample returns what stands in for the value while a recipe is checked.
func (p Parameter) sample() string {
	switch {
	case p.Default != nil:
		return *p.Default
	case len(p.Options) > 0:
		return p.Options[0]
	case p.Type == InputBoolean:
		return "true"
	case p.Type == InputDate:
		return "2001-01-01"
	default:
		return "1"
	}
}

// accept returns a value as the template gets it.
func (p Parameter) accept(value string, readFile func(string) (string, error)) (string, error) {
	trimmed := strings.TrimSpace(value)
	switch p.Type {
	case InputNumber:
		if !numberSyntax().MatchString(trimmed) {
			return "", fmt.Errorf("%.40q is not a number, such as 12 or 3.5", value)
		}
		return trimmed, nil
	case InputBoolean:
		switch word := strings.ToLower(trimmed); {
		case oneOf(word, yesWords):
			return "true", nil
		case oneOf(word, noWords):
			return "false", nil
		default:
			return "", fmt.Errorf("%.40q is neither true nor false", value)
		}
	case InputDate:
		if _, err := time.Parse(time.DateOnly, trimmed); err != nil {
			return "", fmt.Errorf("%.40q is not a date written year-month-day, such as 2026-03-31", value)
		}
		return trimmed, nil
	case InputSelect:
		if slices.Contains(p.Options, value) {
			return value, nil
		}
		isMeant := func(option string) bool { return strings.EqualFold(option, trimmed) }
		if i := slices.IndexFunc(p.Options, isMeant); i >= 0 {
			return p.Options[i], nil
		}
		if len(p.Options) > 0 {
			return "", fmt.Errorf("%.40q is not one of %s", value, strings.Join(p.Options, ", "))
		}
	case InputFile:
		if readFile == nil {
			return "", errors.New("no file can be read here")
		}
		contents, err := readFile(value)
		if known, ok := errors.AsType[*chat.Problem](err); ok {
			return "", errors.New(strings.TrimSpace(value + " cannot be read. " + known.Detail))
		}
		if err != nil {
			return "", fmt.Errorf("%s cannot be read: %w", value, err)
		}
		value = contents
	}
	switch {
	case len(value) > maxFileBytes:
		return "", fmt.Errorf("the value is larger than %d MB", maxFileBytes>>20)
	case strings.ContainsRune(value, 0):
		return "", errors.New("the value is not text")
	}
	return invisible.Reveal(strings.ToValidUTF8(value, "\uFFFD")), nil
}

// complete checks the values that were given, and adds the defaults.
func (s *Source) complete(given map[string]string, readFile func(string) (string, error)) (map[string]string, error) {
	found := s.unknown(given)
	values := map[string]string{}
	for _, p := range s.Shown.Parameters {
		value, isGiven := given[p.Key]
		// A form sends a field that was left alone as empty, which only text can really be.
		isGiven = isGiven && (value != "" || p.Type == InputString || slices.Contains(p.Options, ""))
		var err error
		switch {
		case p.Default != nil && (!isGiven || value == *p.Default):
			values[p.Key] = *p.Default
		case !isGiven:
			err = fmt.Errorf("needs a value (%s)", strings.Join(strings.Fields(p.Description), " "))
		default:
			values[p.Key], err = p.accept(value, readFile)
		}
		if err != nil {
			found.add("%s: %v", p.Key, err)
		}
	}
	return values, found.err()
}

func (s *Source) takes(key string) bool {
	return slices.ContainsFunc(s.Shown.Parameters, func(p Parameter) bool { return p.Key == key })
}

// unknown returns a fault for each value that is for none of the recipe's parameters.
func (s *Source) unknown(given map[string]string) faults {
	var found faults
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if !s.takes(key) {
			found.add("%.40q: the recipe has no such parameter", key)
		}
	}
	return found
}
