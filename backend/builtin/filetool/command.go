package filetool

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"gander/backend/platform/disk"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
	"gander/backend/safety/shellscan"
)

// CheckContentWrites holds what a command puts into files to the rules of the file tools: a name keeps its format,
// and a text file its encoding and line endings. It also returns the files for which that cannot be told.
func CheckContentWrites(within *fence.Fence, writes []shellscan.ContentWrite) (doubtful []string, _ error) {
	checker := contentChecker{within: within, cache: map[shellscan.Content]*knownContent{}}
	listed := map[string]bool{}
	for _, write := range writes {
		err := checker.check(write)
		switch {
		case err == nil:
		case !errors.Is(err, errUnknownFit):
			return nil, err
		case !listed[write.Path]:
			listed[write.Path] = true
			doubtful = append(doubtful, write.Path)
		}
	}
	return doubtful, nil
}

var errUnknownFit = errors.New("whether the content fits the file cannot be told")

// A contentChecker reads each file once, however many steps of a loop write to it.
type contentChecker struct {
	within *fence.Fence
	cache  map[shellscan.Content]*knownContent
}

// A knownContent is content whose bytes are known before the command runs.
type knownContent struct {
	data   []byte
	isText bool
	file   text.File
	// lineEnding is the one that most lines have.
	lineEnding string
}

// check returns why a write would damage its file, or errUnknownFit, or nil.
func (c contentChecker) check(write shellscan.ContentWrite) error {
	if write.New.File != "" && !write.Adds {
		return RenameRefusal(c.within, write.New.File, write.Path)
	}
	added := c.load(write.New)
	switch {
	case added != nil && len(added.data) == 0:
		return nil
	case write.Adds:
		return c.checkAppend(write, c.load(write.Old), added)
	default:
		return c.checkReplace(write.Path, c.load(write.Old), added)
	}
}

// checkReplace checks content that takes the place of the old. Either is nil if it is not known.
func (c contentChecker) checkReplace(path string, old, added *knownContent) error {
	if added == nil {
		if promisesNoText(path) {
			return errUnknownFit
		}
		return nil
	}
	name := fence.Short(c.within.Folder, path)
	if err := SaveRefusal(name, old.bytes(), added.data); err != nil {
		return fmt.Errorf("%s: %w; %s", name, err, documentAdvice)
	}
	if len(old.bytes()) == 0 || !old.isText {
		return nil
	}
	return checkEncoding(name, old, added)
}

// checkAppend checks content that is added to the old. Either is nil if it is not known.
func (c contentChecker) checkAppend(write shellscan.ContentWrite, old, added *knownContent) error {
	name := fence.Short(c.within.Folder, write.Path)
	switch {
	case old == nil && write.Old.File != "" && c.within.Forecast.Source(write.Old.File) != "":
		// The file is there, but it is too large to read or only in the cloud.
		return errUnknownFit
	case len(old.bytes()) == 0:
		return c.check(shellscan.ContentWrite{Path: write.Path, New: write.New})
	case !old.isText && added != nil && added.isText:
		const advice = "edit_document changes a .docx, and write_sheet an .xlsx"
		return fmt.Errorf("%s is not a text file, and text would damage it; %s", name, advice)
	case !old.isText:
		return errUnknownFit
	case added != nil:
		return checkEncoding(name, old, added)
	case old.accepts([]byte("é\n"), "é\n") && !write.New.Recoded:
		// The file is UTF-8 with Unix line endings, which is what programs print.
		return nil
	default:
		return errUnknownFit
	}
}

// checkEncoding fails unless new content has the encoding and the line endings of a text file.
func checkEncoding(name string, old, added *knownContent) error {
	if added.isText && old.accepts(added.data, added.file.Text) {
		return nil
	}
	const advice = "edit_file and write_file keep them"
	return fmt.Errorf("%s has another encoding or other line endings than the command would write; %s", name, advice)
}

// promisesNoText reports whether a file's ending stands for a format other than plain text.
func promisesNoText(path string) bool {
	promised := familyOf(path)
	return promised != nil && promised.formats[0] != formatText
}

// load returns nil for content that cannot be known before the command runs.
func (c contentChecker) load(content shellscan.Content) *knownContent {
	if known, isCached := c.cache[content]; isCached {
		return known
	}
	var known *knownContent
	if data, ok := c.bytesOf(content); ok {
		file, err := text.Decode(data)
		known = &knownContent{data: data, isText: err == nil, file: file}
		// This fails only for a file with characters that could not be read. Its line ending then stays unknown.
		known.lineEnding, _ = file.Rewritten("\n")
	}
	c.cache[content] = known
	return known
}

func (c contentChecker) bytesOf(content shellscan.Content) (_ []byte, ok bool) {
	if content.File == "" {
		return []byte(content.Literal), content.IsLiteral
	}
	if data, isKnown := c.within.Forecast.Content(content.File); isKnown {
		return data, true
	}
	source := c.within.Forecast.Source(content.File)
	// Reading a file that is only in the cloud would download it.
	if stat, err := disk.Lstat(source); err != nil || stat.InCloud {
		return nil, false
	}
	data, err := ReadBytes(c.within, source)
	return data, err == nil
}

// bytes returns nil for content that is not known.
func (k *knownContent) bytes() []byte {
	if k == nil {
		return nil
	}
	return k.data
}

// accepts reports whether data is exactly what a file tool would write to add the decoded text to this file.
func (k *knownContent) accepts(data []byte, decoded string) bool {
	if strings.ContainsAny(k.file.Text, "\r\n") {
		decoded = strings.ReplaceAll(text.UnixLines(decoded), "\n", k.lineEnding)
	}
	// The letter in front stands for the file so far, with its byte order mark.
	start, startErr := k.file.Encode("x")
	whole, err := k.file.Encode("x" + decoded)
	return startErr == nil && err == nil && bytes.Equal(whole, append(start, data...))
}
