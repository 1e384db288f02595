package docsearch

import (
	"bytes"
	"context"
	"strings"

	"gander/backend/platform/text"
)

// matchExpression has one hit for each line that the expression matches.
func (q *Query) matchExpression(ctx context.Context, v *view) match {
	found := match{fit: FitExact}
	if !bytes.Contains(v.folded, q.required) {
		return found
	}
	number := 0
	for line := range bytes.Lines(v.source) {
		number++
		if ctx.Err() != nil {
			break
		}
		if _, at := q.findInLine(string(line), v.hasMarkup()); at >= 0 {
			found.add(hit{line: number, lastLine: number, byExpression: true})
		}
	}
	return found
}

// findInLine returns a line, as it would be typed if it matches only so, and where the expression matches in it.
// That is -1 if it does not.
func (q *Query) findInLine(line string, hasMarkup bool) (_ string, start int) {
	line = strings.TrimSuffix(line, "\n")
	if hasMarkup && frameLength(line) == len(line) {
		return line, -1
	}
	if at := q.expression.FindStringIndex(line); at != nil {
		return line, at[0]
	}
	typed := text.Fold(line)
	if hasMarkup {
		typed = withoutEmphasis.Replace(typed)
	}
	if typed != line {
		if at := q.expression.FindStringIndex(typed); at != nil {
			return typed, at[0]
		}
	}
	return line, -1
}
