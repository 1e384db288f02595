// Package photo reads files that are images, and gives the pictures of any document the form that a model can take:
// a common format if it sees, and text if it does not.
package photo

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"gander/backend/chat"
	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/platform/picture"
)

const (
	// convertedEdge is in pixels. It is more than a model is shown, because OCR needs the detail.
	convertedEdge = 3500
	// maxUnconvertedBytes stays below the largest picture that a tool may return.
	maxUnconvertedBytes = 16 << 20
)

// Read returns an image with a line that gives its size and the date on which it was taken.
// The pages of a TIFF come like those of a scanned PDF. Pass the content to [Convert] before a model gets it.
func Read(ctx context.Context, data []byte, selection reading.Selection) (reading.Content, error) {
	info, err := picture.Inspect(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return reading.Content{}, err
	}
	content := reading.Content{Text: describe(info)}
	if info.Format == picture.TIFF {
		file, err := openTIFF(data)
		if err != nil {
			return reading.Content{}, err
		}
		if len(file.pages) > 1 {
			content, err = readPages(ctx, file, selection)
			content.Text = markdown.JoinBlocks(describe(info), content.Text)
			return content, err
		}
	}
	if !selection.TextOnly {
		content.Pictures = []reading.Picture{{MediaType: info.Format.MediaType(), Data: data}}
	}
	return content, nil
}

func describe(info picture.Info) string {
	text := string(info.Format) + " image"
	if info.Width > 0 && info.Height > 0 {
		text += fmt.Sprintf(", %dx%d pixels", info.Width, info.Height)
	}
	if info.Taken.IsZero() {
		return markdown.Remarks(text + ", with no date taken.")
	}
	return markdown.Remarks(text + ", taken " + info.Taken.Format(time.DateTime) + ".")
}

// readPages returns the selected pages of a TIFF.
func readPages(ctx context.Context, file tiffFile, selection reading.Selection) (content reading.Content, _ error) {
	list := selection.Pages
	argument := "pages"
	if selection.Look != "" {
		list = selection.Look
		argument = "look"
	}
	numbers, err := reading.ParsePages(list, len(file.pages), "pages")
	if err != nil {
		return content, err
	}
	var parts []string
	for i, number := range numbers {
		if i == reading.MaxPictures && !selection.TextOnly {
			rest := fmt.Sprintf("%s%s %s.", reading.ReadOn, argument, reading.FormatPages(numbers[i:]))
			parts = append(parts, markdown.Remarks(fmt.Sprintf("One call shows %d pages.", i), rest))
			content.Partial = true
			break
		}
		content.Scans = append(content.Scans, number)
		place := fmt.Sprintf("Page %d of %d", number, len(file.pages))
		if selection.TextOnly {
			parts = append(parts, markdown.Remarks(place+" is a scan."))
			continue
		}
		page, err := file.decode(ctx, number-1)
		if ctx.Err() != nil {
			return content, ctx.Err()
		}
		if err != nil {
			parts = append(parts, markdown.Remarks(fmt.Sprintf("%s cannot be shown: %v.", place, err)))
			continue
		}
		encoded, err := encode(fmt.Sprintf("Page %d", number), page)
		if err != nil {
			return content, err
		}
		content.Pictures = append(content.Pictures, encoded)
		parts = append(parts, markdown.Remarks(place+" is a scan, and comes as a picture."))
	}
	content.Text = markdown.JoinBlocks(parts...)
	return content, nil
}

// Convert puts each picture into a format that models take. It takes out those that it cannot, and says so in the text.
func Convert(ctx context.Context, content reading.Content) reading.Content {
	given := content.Pictures
	content.Pictures = nil
	for _, original := range given {
		converted, err := convert(ctx, original)
		if err != nil {
			remark := fmt.Sprintf("%s cannot be shown: %v.", nameOf(original), err)
			content.Text = markdown.JoinBlocks(content.Text, markdown.Remarks(remark))
			continue
		}
		content.Pictures = append(content.Pictures, converted)
	}
	return content
}

func convert(ctx context.Context, original reading.Picture) (reading.Picture, error) {
	format := picture.FormatOf(original.Data)
	if chat.IsImageType(format.MediaType()) && len(original.Data) <= maxUnconvertedBytes {
		original.MediaType = format.MediaType()
		return original, nil
	}
	if format == "" {
		return reading.Picture{}, fmt.Errorf("its format, %s, is not one that Gander draws", otherFormat(original.Data))
	}
	decoded, err := decode(ctx, format, original.Data)
	if err != nil {
		return reading.Picture{}, err
	}
	return encode(original.Label, decoded)
}

func decode(ctx context.Context, format picture.Format, data []byte) (image.Image, error) {
	if format.NeedsSystemDecoder() {
		return picture.DecodeWithSystem(ctx, data)
	}
	if format != picture.TIFF {
		return picture.Decode(data)
	}
	file, err := openTIFF(data)
	if err != nil {
		return nil, err
	}
	return file.decode(ctx, 0)
}

func encode(label string, decoded image.Image) (reading.Picture, error) {
	data, err := picture.EncodeJPEG(decoded, convertedEdge)
	return reading.Picture{Label: label, MediaType: picture.JPEG.MediaType(), Data: data}, err
}

// otherFormat names the formats for drawings that are found in documents.
func otherFormat(data []byte) string {
	head := data[:min(len(data), 1024)]
	begins := func(start string) bool { return bytes.HasPrefix(head, []byte(start)) }
	switch {
	case begins("\x01\x00\x00\x00") && bytes.Contains(head, []byte(" EMF")):
		return "EMF"
	case slices.ContainsFunc([]string{"\xD7\xCD\xC6\x9A", "\x01\x00\x09\x00", "\x02\x00\x09\x00"}, begins):
		return "WMF"
	case bytes.Contains(head, []byte("<svg")):
		return "SVG"
	}
	return "an unknown one"
}

// nameOf returns what a sentence calls a picture.
func nameOf(p reading.Picture) string {
	if p.Label == "" {
		return "The image"
	}
	return p.Label
}
