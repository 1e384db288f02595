package photo

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/platform/ocr"
	"gander/backend/platform/picture"
)

// Transcribe is for a model that cannot see. It replaces the pictures with the text that OCR finds in them, and says
// so where it finds none or cannot run.
func Transcribe(ctx context.Context, content reading.Content) reading.Content {
	pictures := content.Pictures
	content.Pictures = nil
	var done int
	for _, p := range pictures {
		block := transcript(ctx, p)
		// The text of a page takes the place of its mark, so that the pages stay in order.
		if start, end, found := pageMark(content.Text[done:], p.Label); found {
			mark := strings.Replace(content.Text[done+start:done+end], asPicture, "", 1)
			mark = strings.Replace(mark, ", and.]", ".]", 1)
			before := content.Text[:done+start] + mark + "\n" + block
			content.Text = before + content.Text[done+end:]
			done = len(before)
		} else {
			content.Text = markdown.JoinBlocks(content.Text, block)
		}
	}
	return content
}

// asPicture is what the mark of a page says of it, which no longer holds once it is text.
const asPicture = " comes as a picture"

// pageMark finds the line, such as "[Page 3 of 9 comes as a picture.]", that announces the picture with a label.
func pageMark(text, label string) (start, end int, found bool) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "["+label+" of ") && strings.Contains(line, asPicture) {
			return start, start + len(strings.TrimRight(line, "\n")), true
		}
		start += len(line)
	}
	return 0, 0, false
}

func transcript(ctx context.Context, p reading.Picture) string {
	text, err := recognize(ctx, p.Data)
	name := nameOf(p)
	switch {
	case errors.Is(err, ocr.ErrUnavailable):
		return fmt.Sprintf("[%s is not read: you cannot see pictures, and %v.]", name, err)
	case err != nil:
		return fmt.Sprintf("[%s is not read: you cannot see pictures, and OCR failed: %v.]", name, err)
	case text == "":
		return fmt.Sprintf("[%s has no text that OCR can make out, and you cannot see what it shows.]", name)
	}
	return fmt.Sprintf(
		"[%s, read by OCR, since you cannot see it. Words and numbers may be wrong or missing.]\n%s",
		name,
		text,
	)
}

func recognize(ctx context.Context, data []byte) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	decoded, err := picture.Decode(data)
	if err != nil {
		return "", err
	}
	return ocr.Read(ctx, decoded)
}
