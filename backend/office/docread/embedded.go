package docread

import (
	"context"
	"errors"

	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

// embeddedReader returns the reader for the files inside a document. It does not go on to the files inside those.
func embeddedReader(ctx context.Context, outer reading.Selection) ooxml.FileReader {
	return func(name string, data []byte) (string, error) {
		if outer.Depth >= maxMailDepth {
			return "", errors.New("it lies too deep within other files")
		}
		content, err := Read(ctx, name, data, reading.Selection{TextOnly: outer.TextOnly, Depth: maxMailDepth})
		return content.Text, err
	}
}
