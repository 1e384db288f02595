package recipe

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// PowerShell takes curly quotes for straight ones.
	singleQuotes = `'‘’‚‛`
	doubleQuotes = `"“”„`

	singleQuoted = `[` + singleQuotes + `](?:[^` + singleQuotes + `]|[` + singleQuotes + `]{2})*[` + singleQuotes + `]`
	doubleQuoted = `[` + doubleQuotes + `](?:[^` + doubleQuotes + "`]|`.|[" + doubleQuotes + `]{2})*[` + doubleQuotes + `]`
	bareRun      = "(?:`.|[^`" + singleQuotes + doubleQuotes + `\s;|&(){},=<>])`
)

var (
	// powerShellPiece is a comment, a word with any strings in it, or one other character.
	powerShellPiece = pattern(
		`(?s)<#.*?#>|#[^\n]*|(?:` + singleQuoted + `|` + doubleQuoted + `|\$\{\w+\}|` + bareRun + `)+|.`,
	)
	wholeSingle    = pattern(`(?s)^` + singleQuoted + `$`)
	wholeDouble    = pattern(`(?s)^` + doubleQuoted + `$`)
	doubledQuote   = pattern(`[` + singleQuotes + `]([` + singleQuotes + `])`)
	singleQuote    = pattern(`[` + singleQuotes + `]`)
	activeInDouble = pattern("[`$" + doubleQuotes + "]")
	cmdlet         = pattern(`^[A-Za-z]+-[A-Za-z]+$|^[$\[]`)
	// powerShellEvaluates finds what turns text into code, and what this scanner cannot follow.
	powerShellEvaluates = pattern(
		`(?i)\b(invoke-expression|iex|invoke-command|icm|invoke-item|start-process|saps|start-job|add-type|` +
			`import-module|scriptblock|invokescript|expandstring|set-alias|new-alias)\b|[&.]\s+[$(]|&[$(]|--%`,
	)
	hereString = pattern(`@[` + singleQuotes + doubleQuotes + `]`)
)

// A powerShellScript follows a script piece by piece. Its pieces add up to the script, byte for byte,
// which the reader in safety/shellscan does not offer: that one normalises and interprets as it goes.
type powerShellScript struct {
	*placeholders
	variables
	// sample is true when the values are not the real ones.
	sample bool
	// words are those of the command so far, and outer those of the commands around it.
	words []string
	outer [][]string
	// called is true if & or . came before the words.
	called bool
	// lost is true once it is unknown what is quoted.
	lost bool
	// values are those met so far, any of which may be in a variable or come down a pipe.
	values []placeholder
}

// bindPowerShell returns the script with each token replaced by a variable, which is set first.
// With no parser at hand it takes whole words only, and refuses the rest.
func bindPowerShell(source string, b *placeholders, sample bool) (string, error) {
	for _, one := range b.each(source) {
		if !one.harmless && powerShellEvaluates().MatchString(source) {
			return "", errRuns(one)
		}
	}
	s := powerShellScript{placeholders: b, sample: sample, lost: hereString().MatchString(source)}
	var script, assignments strings.Builder
	for _, piece := range powerShellPiece().FindAllString(source, -1) {
		if strings.HasPrefix(piece, "#") || strings.HasPrefix(piece, "<#") {
			script.WriteString(s.refer(piece))
			continue
		}
		text, quoted := expandable(piece)
		if err := s.check(piece, text, quoted); err != nil {
			return "", err
		}
		switch one, whole := b.whole(piece); {
		case !b.in(piece):
			script.WriteString(piece)
		case whole && one.isNumber:
			script.WriteString("([decimal]" + s.refer(piece) + ")")
		case len(s.words) == 0 && !s.called && !quoted:
			script.WriteString(`& "` + s.refer(text) + `"`)
		default:
			script.WriteString(`"` + s.refer(text) + `"`)
		}
		s.follow(piece, quoted)
	}
	for i, text := range s.texts {
		fmt.Fprintf(&assignments, "$%s = '%s'\n", variableName(i), singleQuote().ReplaceAllString(text, "$0$0"))
	}
	return assignments.String() + script.String(), nil
}

func (s *powerShellScript) refer(text string) string {
	return s.replace(text, unchanged, func(_ string, one placeholder) string { return "${" + s.name(one.text) + "}" })
}

// check refuses a piece in which a value could not be referred to, or would be run.
func (s *powerShellScript) check(piece, text string, quoted bool) error {
	// Quotes may nest inside "$(...)".
	if strings.Contains(piece, "$(") && !wholeSingle().MatchString(piece) &&
		strings.Count(piece, "(") != strings.Count(piece, ")") {
		s.lost = true
	}
	var reaching []placeholder
	if strings.Contains(piece, "$") && !wholeSingle().MatchString(piece) {
		reaching = slices.Clone(s.values)
	}
	for token, one := range s.each(piece) {
		before, _, _ := strings.Cut(text, token)
		escaped := (len(before)-len(strings.TrimRight(before, "`")))%2 == 1
		if s.lost || text == "" || escaped || strings.Contains(text, "$(") ||
			strings.HasSuffix(strings.TrimSuffix(before, "`$"), "$") {
			return errCannotRefer(one)
		}
		if !one.harmless {
			reaching = append(reaching, one)
			s.values = append(s.values, one)
		}
	}
	commands := append(slices.Clip(s.outer), s.words)
	if len(reaching) > 0 && len(s.words) == 0 && (s.called || !quoted && s.in(piece)) {
		return errRuns(reaching[0])
	}
	for _, words := range commands {
		if len(words) == 0 || isPowerShellOwn(words[0]) {
			continue
		}
		for _, one := range reaching {
			if runs(words, s.placeholders) {
				return errRuns(one)
			}
			// Windows PowerShell passes quotes on to a program unescaped, and a batch file reads its arguments as code.
			if !s.sample && (strings.ContainsAny(one.text, "\"&|<>^%\r\n") || isDashed(one.text)) {
				return fmt.Errorf(
					`%s goes to another program, so it cannot begin with a dash or hold a line break or any of " & | < > ^ %%`,
					one.source,
				)
			}
		}
	}
	return nil
}

// follow keeps track of which command the script is in.
func (s *powerShellScript) follow(piece string, quoted bool) {
	switch last := len(s.outer) - 1; {
	case piece == "(" || piece == "{":
		s.outer = append(s.outer, s.words)
		s.words = nil
		s.called = false
	case (piece == ")" || piece == "}") && last >= 0:
		s.words = slices.Concat(s.outer[last], []string{"$_"})
		s.outer = s.outer[:last]
	case piece == "&" || piece == "." && len(s.words) == 0:
		s.words = nil
		s.called = true
	case piece == ";" || piece == "|" || piece == "\n" || piece == "=" && len(s.words) == 1:
		s.words = nil
		s.called = false
	case strings.TrimSpace(piece) == "":
	case len(s.words) == 0 && quoted && !s.called:
		// A string here is an expression, and not a command.
		s.words = []string{"$_"}
	default:
		s.words = append(s.words, strings.Trim(piece, singleQuotes+doubleQuotes))
	}
}

func isPowerShellOwn(word string) bool {
	return cmdlet().MatchString(word) || isDashed(word) ||
		oneOf(strings.ToLower(word), "if elseif else while foreach switch exit try catch !")
}

// expandable returns a word as it would be written between double quotes, or "" if it mixes kinds of quoting.
func expandable(piece string) (text string, quoted bool) {
	inside := func() string { return string([]rune(piece)[1 : len([]rune(piece))-1]) }
	switch {
	case wholeDouble().MatchString(piece):
		return inside(), true
	case wholeSingle().MatchString(piece):
		return activeInDouble().ReplaceAllString(doubledQuote().ReplaceAllString(inside(), "$1"), "`$0"), true
	case strings.ContainsAny(piece, singleQuotes+doubleQuotes+"$@[`") || isDashed(piece):
		return "", false
	default:
		return piece, false
	}
}
