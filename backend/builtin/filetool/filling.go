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

// CheckFillings holds what a command puts into files to the rules of the file tools: a name keeps its format,
// and a text file its encoding and line endings. It also returns the files of which that cannot be told.
func CheckFillings(within *fence.Fence, fillings []shellscan.ContentWrite) (doubtful []string, _ error) {
	check := fillingCheck{within: within, read: map[shellscan.Content]*holding{}}
	listed := map[string]bool{}
	for _, filling := range fillings {
		err := check.refusal(filling)
		switch {
		case err == nil:
		case !errors.Is(err, errUntold):
			return nil, err
		case !listed[filling.Path]:
			listed[filling.Path] = true
			doubtful = append(doubtful, filling.Path)
		}
	}
	return doubtful, nil
}

var errUntold = errors.New("whether the content fits the file cannot be told")

// A fillingCheck reads each file once, however many steps of a loop write to it.
type fillingCheck struct {
	within *fence.Fence
	read   map[shellscan.Content]*holding
}

// A holding is content that is known.
type holding struct {
	data   []byte
	isText bool
	file   text.File
	ending string // of most lines
}

func (c fillingCheck) refusal(filling shellscan.ContentWrite) error {
	if filling.New.File != "" && !filling.Adds {
		return RenameRefusal(c.within, filling.New.File, filling.Path)
	}
	name := fence.Short(c.within.Folder, filling.Path)
	added := c.holdingOf(filling.New)
	old := c.holdingOf(filling.Old)
	switch {
	case added != nil && len(added.data) == 0:
		return nil
	case added == nil && !filling.Adds && promisesNoText(filling.Path):
		return errUntold
	case added == nil && !filling.Adds:
		return nil
	case filling.Adds && old == nil && filling.Old.File != "" && c.within.Forecast.Source(filling.Old.File) != "":
		return errUntold // it is there, but too large to read or only in the cloud
	case filling.Adds && (old == nil || len(old.data) == 0):
		return c.refusal(shellscan.ContentWrite{Path: filling.Path, New: filling.New})
	case filling.Adds && !old.isText && added != nil && added.isText:
		return fmt.Errorf(
			"%s is not a text file, and text would damage it; edit_document changes a .docx, and write_sheet an .xlsx",
			name,
		)
	case added == nil && old.isText && old.takes([]byte("é\n"), "é\n") && !filling.New.Recoded:
		return nil
	case added == nil, filling.Adds && !old.isText:
		return errUntold
	}
	if !filling.Adds {
		if err := SaveRefusal(name, old.bytes(), added.data); err != nil {
			return fmt.Errorf(
				"%s: %w; write_document makes .docx, .pdf and .pptx, and write_sheet makes .xlsx",
				name,
				err,
			)
		}
	}
	if old == nil || len(old.data) == 0 || !old.isText || added.isText && old.takes(added.data, added.file.Text) {
		return nil
	}
	return fmt.Errorf(
		"%s has another encoding or other line endings than the command would write; edit_file and write_file keep them",
		name,
	)
}

func promisesNoText(path string) bool {
	promised := familyOf(path)
	return promised != nil && promised.formats[0] != formatText
}

// holdingOf returns nil for content that cannot be told.
func (c fillingCheck) holdingOf(content shellscan.Content) *holding {
	if known, isRead := c.read[content]; isRead {
		return known
	}
	var found *holding
	if data, ok := c.bytesOf(content); ok {
		file, err := text.Decode(data)
		found = &holding{data: data, isText: err == nil, file: file}
		found.ending, _ = file.Rewritten("\n") // only a character that could not be read fails
	}
	c.read[content] = found
	return found
}

func (c fillingCheck) bytesOf(content shellscan.Content) (_ []byte, ok bool) {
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

func (h *holding) bytes() []byte {
	if h == nil {
		return nil
	}
	return h.data
}

// takes reports whether some bytes are just what a file tool would add to this text file for what they read as.
func (h *holding) takes(data []byte, reading string) bool {
	if strings.ContainsAny(h.file.Text, "\r\n") {
		reading = strings.ReplaceAll(text.UnixLines(reading), "\n", h.ending)
	}
	// The letter in front stands for the file so far, with its byte order mark.
	start, startErr := h.file.Encode("x")
	whole, err := h.file.Encode("x" + reading)
	return startErr == nil && err == nil && bytes.Equal(whole, append(start, data...))
}
