// Package cmdline reads and writes the one line that starts an extension. No shell ever sees it.
package cmdline

import (
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"gander/backend/chat"
)

// A Line is "VAR=value program arguments", taken apart.
type Line struct {
	Env     map[string]string
	Program string
	Args    []string
}

var assignment = regexp.MustCompile(`(?s)^([A-Za-z_][A-Za-z0-9_]*)=(.*)$`)

// Parse takes a line as people type or paste it.
func Parse(text string) (Line, error) {
	words, err := split(text)
	if err != nil {
		return Line{}, err
	}
	line := Line{Env: map[string]string{}}
	for i, word := range words {
		pair := assignment.FindStringSubmatch(word)
		if pair == nil {
			line.Program = word
			line.Args = words[i+1:]
			break
		}
		line.Env[pair[1]] = pair[2]
	}
	if line.Program == "" {
		return Line{}, chat.NewProblem("problem.commandEmpty")
	}
	return line, nil
}

// closers holds, for each opening quote, the characters that close it.
var closers = map[rune]string{'"': `"`, '\'': `'`, '“': `”“"`, '„': `“”`, '‘': `’‘'`}

// split groups by quotes, also the curly ones that word processors make of
// them. Backslashes are kept, since Windows paths are full of them.
func split(text string) ([]string, error) {
	var words []string
	var word []rune
	closer := ""
	inWord := false
	for i, c := range text {
		switch {
		case closer != "" && strings.ContainsRune(closer, c):
			closer = ""
		case closer != "":
			word = append(word, c)
		case closers[c] != "":
			closer = closers[c]
			inWord = true
		case c == ' ' && runtime.GOOS != "windows" && strings.HasSuffix(text[:i], `\`):
			// The backslash escapes a space, as in a path that was dragged into a terminal.
			word[len(word)-1] = ' '
		case !unicode.IsSpace(c):
			word = append(word, c)
			inWord = true
		case inWord:
			words = append(words, string(word))
			word = nil
			inWord = false
		}
	}
	if closer != "" {
		return nil, chat.NewProblem("problem.commandQuote")
	}
	if inWord {
		words = append(words, string(word))
	}
	// READMEs break a long command into lines that end in a backslash.
	if strings.Contains(text, "\\\n") || strings.Contains(text, "\\\r") {
		words = slices.DeleteFunc(words, func(word string) bool { return word == `\` })
	}
	return words, nil
}

// Join writes words so that [Parse] gives them back unchanged.
func Join(words ...string) string {
	isSpecial := func(c rune) bool { return unicode.IsSpace(c) || closers[c] != "" }
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.HasSuffix(word, `\`) || strings.ContainsFunc(word, isSpecial) {
			quoted[i] = `"` + strings.ReplaceAll(word, `"`, `"'"'"`) + `"`
		}
	}
	return strings.Join(quoted, " ")
}

// Name names a server after its package or script rather than after the program that runs it.
func (l Line) Name() string {
	base := func(path string) string {
		name, _, _ := strings.Cut(filepath.Base(path), "@")
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	name := base(l.Program)
	if slices.Contains([]string{"npx", "uvx", "node", "python", "python3", "bunx"}, name) {
		if i := slices.IndexFunc(l.Args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); i >= 0 {
			name = base(l.Args[i])
		}
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "mcp-"), "server-")
	if name == "" {
		return "extension"
	}
	return name
}
