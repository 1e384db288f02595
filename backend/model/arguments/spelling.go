package arguments

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// token matches a comment, a string in either kind of quotes, or a word with any colon after it.
// A string that is not closed takes the rest of the text, so that nothing in it is read as structure.
var token = regexp.MustCompile(
	`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|[\pL_$][\pL\d_$-]*(?:\s*:)?`,
)

// singleQuoted matches such a string only if it is closed.
var singleQuoted = regexp.MustCompile(`(?s)^'((?:[^'\\]|\\.)*)'$`)

var (
	pythonWords = map[string]string{"True": "true", "False": "false", "None": "null"}
	// controls escapes bare line breaks and tabs. A backslash before one could be meant in two ways, so that pair
	// stays for the parser to refuse.
	controls = strings.NewReplacer(
		`\\`, `\\`,
		"\\\n", "\\\n",
		"\\\r", "\\\r",
		"\\\t", "\\\t",
		"\n", `\u000a`,
		"\r", `\u000d`,
		"\t", `\u0009`,
	)
	// quotes turns the inside of a string in single quotes into that of one in double quotes.
	quotes = strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `"`, `\"`)
)

// respell returns a copy of text with the spellings of Python and JavaScript in JSON's: single quotes, bare names,
// True, False and None, and bare line breaks in strings. Unlike the libraries that repair JSON, it closes nothing.
func respell(text []byte) []byte {
	return token.ReplaceAllFunc(text, func(written []byte) []byte {
		switch written[0] {
		case '/':
			return written
		case '"':
			return []byte(controls.Replace(string(written)))
		case '\'':
			return doubleQuoted(written)
		default:
			return respellWord(written)
		}
	})
}

func doubleQuoted(written []byte) []byte {
	match := singleQuoted.FindSubmatch(written)
	if match == nil {
		return written
	}
	return []byte(`"` + controls.Replace(quotes.Replace(string(match[1]))) + `"`)
}

func respellWord(word []byte) []byte {
	if name, isName := bytes.CutSuffix(word, []byte(":")); isName {
		return slices.Concat([]byte(`"`), bytes.TrimSpace(name), []byte(`":`))
	}
	if value, isPython := pythonWords[string(word)]; isPython {
		return []byte(value)
	}
	return word
}
