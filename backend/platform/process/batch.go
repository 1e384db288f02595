package process

import (
	"errors"
	"regexp"
	"strings"
)

// beforeQuote finds the backslashes that would escape a quote, and so have to be doubled.
var beforeQuote = regexp.MustCompile(`(\\+)("|$)`)

// batchLine returns the command line on which cmd.exe runs a batch file with
// these words, and reads none of them as an operator or a variable.
func batchLine(words []string) (string, error) {
	// No escape works for a percent sign. An empty slice of %cd% after it keeps it from pairing up.
	escape := strings.NewReplacer(`"`, `""`, `%`, `%%cd:~,%`)
	quoted := make([]string, len(words))
	for i, word := range words {
		if strings.ContainsAny(word, "\r\n\x00") {
			return "", errors.New("a batch file cannot be given an argument with a line break")
		}
		quoted[i] = `"` + escape.Replace(beforeQuote.ReplaceAllString(word, "$1$1$2")) + `"`
	}
	return `cmd.exe /e:on /v:off /d /s /c "` + strings.Join(quoted, " ") + `"`, nil
}
