package recipe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gander/backend/chat"
	"gander/backend/platform/invisible"
)

const (
	problemInvalid = "problem.recipeInvalid"
	problemValues  = "problem.recipeValues"
	problemMissing = "problem.recipeMissing"
)

// These are the limits that docs/recipe-format.md states.
const (
	maxFileBytes = 1 << 20
	// maxFiles counts the recipe, its templates and its sub-recipes together.
	maxFiles       = 100
	maxOutputBytes = 4 << 20
	// maxWork is in bytes handled. A step of the template counts as stepWork.
	maxWork        = 64 << 20
	stepWork       = 256
	maxItems       = 10_000
	maxExpression  = 2000
	maxScriptBytes = 8 << 10
	maxDepth       = 64
	maxNodes       = 50_000
	maxParameters  = 32
	maxOptions     = 200
	maxArguments   = 200
	maxFaults      = 50
)

// A place is a line of the recipe, or of the template that file names.
type place struct {
	file string
	line int
}

func (p place) String() string {
	if p.file != "" {
		return fmt.Sprintf("%s, line %d", p.file, p.line)
	}
	return fmt.Sprintf("line %d", p.line)
}

// A lineError is an error with the line that it is about.
type lineError struct {
	at      place
	message string
}

func (e *lineError) Error() string { return e.at.String() + ": " + e.message }

func (p place) errorf(format string, args ...any) error {
	return &lineError{at: p, message: fmt.Sprintf(format, args...)}
}

// faults gathers all that is wrong, so that one round of editing can mend it.
type faults []string

func (f *faults) add(format string, args ...any) {
	if fault := fmt.Sprintf(format, args...); len(*f) < maxFaults && !slices.Contains(*f, fault) {
		*f = append(*f, fault)
	}
}

func (f faults) Error() string { return strings.Join(f, "\n") }

func (f faults) err() error {
	if len(f) == 0 {
		return nil
	}
	return f
}

func problem(key, name string, cause error) error {
	found := chat.NewProblem(key, "name", invisible.Reveal(name))
	found.Detail = invisible.Reveal(cause.Error())
	return found
}

// pattern compiles on first use, which keeps the work out of start-up.
func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

// oneOf reports whether word is among words, which spaces separate.
func oneOf(word, words string) bool {
	for one := range strings.FieldsSeq(words) {
		if one == word {
			return true
		}
	}
	return false
}
