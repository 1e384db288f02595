package organizer

import (
	"bytes"
	"fmt"
	"io"
	"mime/quotedprintable"
	"regexp"
	"strings"
	"unicode/utf8"

	"gander/backend/office/codepage"
	"gander/backend/office/reading"
	"gander/backend/platform/text"
)

// maxNesting bounds BEGIN within BEGIN. A calendar needs three levels.
const maxNesting = 10

var (
	foldedLine  = regexp.MustCompile(`\n[ \t]`)
	contentLine = regexp.MustCompile(`(?s)^([\w.-]+)((?:;(?:"[^"]*"|[^";:])*)*):(.*)$`)
	parameter   = regexp.MustCompile(`;(?:"[^"]*"|[^";])*`)
)

// modernise rewrites a file as the libraries expect it: in UTF-8, with a line for each property. Phones and Outlook
// still write vCard 2.1 and vCalendar 1.0, whose parameters may have no name, and whose values may each have an
// encoding of their own. It also counts the lines that are no property, which the libraries would drop or stop at.
func modernise(data []byte) (modern string, notes []string, _ error) {
	// A line may be folded in the middle of a character, so only UTF-16 is decoded before it is unfolded.
	source := string(data)
	if bytes.IndexByte(data, 0) >= 0 {
		source = codepage.DecodeNamed(data, "")
	}
	source = text.UnixLines(strings.TrimPrefix(source, "\uFEFF"))
	var out strings.Builder
	depth, broken := 0, 0
	for _, line := range logicalLines(source) {
		parts := contentLine.FindStringSubmatch(line)
		if parts == nil {
			broken++
			continue
		}
		name := strings.ToUpper(parts[1])
		parameters, value := moderniseValue(parts[2], parts[3])
		depth += map[string]int{"BEGIN": 1, "END": -1}[name]
		if depth > maxNesting {
			return "", nil, fmt.Errorf("%w: its entries are nested more than %d deep", reading.ErrTooLarge, maxNesting)
		}
		out.WriteString(name + codepage.DecodeNamed([]byte(parameters), "") + ":" + strings.TrimSpace(value) + "\n")
	}
	if depth != 0 {
		return "", nil, fmt.Errorf("%w: it is cut short, or an entry has no end", reading.ErrDamaged)
	}
	if broken > 0 {
		notes = append(notes, fmt.Sprintf("Broken lines left out: %d. Read with raw to see them.", broken))
	}
	return out.String(), notes, nil
}

// logicalLines joins folded lines, and the lines of a quoted-printable value, which end in "=".
func logicalLines(source string) (lines []string) {
	var line strings.Builder
	isQuoted := false
	for physical := range strings.SplitSeq(foldedLine.ReplaceAllString(source, "\r"), "\n") {
		if line.Len() == 0 {
			head, _, _ := strings.Cut(physical, ":")
			isQuoted = strings.Contains(strings.ToUpper(head), "QUOTED-PRINTABLE")
		}
		if isQuoted {
			physical = strings.ReplaceAll(physical, "=\r", " ")
		}
		physical = strings.ReplaceAll(physical, "\r", "")
		if isQuoted && strings.HasSuffix(physical, "=") {
			line.WriteString(strings.TrimSuffix(physical, "="))
			continue
		}
		line.WriteString(physical)
		if strings.TrimSpace(line.String()) != "" {
			lines = append(lines, line.String())
		}
		line.Reset()
	}
	return lines
}

// moderniseValue names each parameter, and undoes the encodings that the parameters name.
func moderniseValue(parameters, value string) (_, _ string) {
	var kept strings.Builder
	charset, isQuoted := "", false
	for _, written := range parameter.FindAllString(parameters, -1) {
		name, setting, isNamed := strings.Cut(written[1:], "=")
		if !isNamed {
			name, setting = "TYPE", name
		}
		switch {
		case strings.EqualFold(setting, "QUOTED-PRINTABLE"):
			isQuoted = true
		case strings.EqualFold(name, "CHARSET"):
			charset = setting
		case name != "" && setting != "":
			kept.WriteString(";" + name + "=" + setting)
		}
	}
	if isQuoted {
		// A value that is not validly encoded stays as it is written.
		if raw, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(value))); err == nil {
			value = strings.ReplaceAll(text.UnixLines(string(raw)), "\n", `\n`)
		}
	}
	if !isQuoted && utf8.ValidString(value) {
		return kept.String(), value
	}
	return kept.String(), codepage.DecodeNamed([]byte(value), charset)
}
