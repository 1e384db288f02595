package powershell

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gander/backend/platform/disk"
	"gander/backend/platform/text"
)

// An encoding is a value of PowerShell's -Encoding.
type encoding string

const (
	utf8  encoding = "UTF8"
	utf16 encoding = "Unicode"
	// codePage is what Excel's plain CSV and older programs write. Read as UTF-8, its accents are lost for good.
	codePage encoding = "Default"
)

const sampleBytes = 8 << 20

var (
	reads   = regexp.MustCompile(`(?i)(^|[^\w-])(get-content|gc|cat|type|import-csv|ipcsv|select-string|sls)\b`)
	appends = regexp.MustCompile(`(?i)>>|\s-append\b|(^|[^\w-])(add-content|ac)\b`)
	chooses = regexp.MustCompile(`(?i)\s-encoding\b`)
)

// encodingFor returns the encoding of the text files that a script names, since PowerShell cannot tell it.
func encodingFor(script, folder string) (encoding, error) {
	isAppending := appends.MatchString(script)
	if !isAppending && !reads.MatchString(script) {
		return utf8, nil
	}
	examples := map[encoding]string{}
	for _, path := range namedFiles(script, folder) {
		// A mark tells PowerShell how to read a file, but not how to add to it.
		if found, isMarked := encodingOf(path); found != "" && (!isMarked || isAppending) {
			examples[found] = filepath.Base(path)
		}
	}
	found := slices.Sorted(maps.Keys(examples))
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) == 0 || chooses.MatchString(script) {
		return utf8, nil
	}
	var needs []string
	for _, one := range found {
		needs = append(needs, fmt.Sprintf("%s needs -Encoding %s", examples[one], one))
	}
	return "", fmt.Errorf(
		"the command was not run, since its files differ in encoding and accents would be garbled: %s; "+
			"say so for each file, or take them one at a time",
		strings.Join(needs, ", "),
	)
}

// encodingOf returns "" for a file that is plain ASCII or no text, or that cannot be looked at.
func encodingOf(path string) (_ encoding, isMarked bool) {
	stat, err := disk.Lstat(path)
	if err != nil || !disk.IsFile(stat.Mode) || stat.InCloud {
		return "", false
	}
	file, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	// After an error, the part that has been read still tells the encoding.
	sample, _ := io.ReadAll(io.LimitReader(file, sampleBytes))
	switch {
	case bytes.HasPrefix(sample, []byte("\uFEFF")):
		return utf8, true
	case bytes.HasPrefix(sample, []byte{0xFF, 0xFE}):
		return utf16, true
	case len(sample) == sampleBytes:
		// The last line is dropped, since a character in it may have been cut.
		sample = sample[:bytes.LastIndexByte(sample, '\n')+1]
	}
	decoded, err := text.Decode(sample)
	switch {
	case err != nil || text.IsASCII(sample):
		return "", false
	case decoded.Guessed != "":
		return codePage, false
	default:
		return utf8, false
	}
}
