package docread

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"gander/backend/office/mailfile"
	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/office/webpage"
)

const (
	// maxAttachments is how many of a mail's attachments are read. The others are only named.
	maxAttachments = 10
	// maxMailDepth is how deep attachments within attachments are read.
	maxMailDepth = 2
	// largestLogo is the size below which a picture is taken for a part of a signature.
	largestLogo = 20 << 10
)

// Attachments returns the files in an .eml or .msg file.
func Attachments(ctx context.Context, name string, data []byte) (_ []mailfile.Attachment, err error) {
	defer reading.RecoverAsDamaged(&err)
	file, err := identify(name, data, "")
	if err != nil {
		return nil, err
	}
	if kinds[file.format] != reading.KindMail {
		return nil, fmt.Errorf("it is not a mail, but of the kind %s", kinds[file.format])
	}
	message, err := parseMail(ctx, file)
	return message.Attachments, err
}

func parseMail(ctx context.Context, file source) (mailfile.Message, error) {
	if file.format == formatMSG {
		return mailfile.ParseMSG(ctx, file.storage)
	}
	return mailfile.ParseEML(file.data)
}

// readMail returns a mail's headers and text, and then what its attachments hold.
func readMail(ctx context.Context, file source, selection reading.Selection) (content reading.Content, _ error) {
	message, err := parseMail(ctx, file)
	if err != nil {
		return reading.Content{}, err
	}
	var headers []string
	for _, header := range message.Headers {
		headers = append(headers, header.Name+": "+header.Value)
	}
	blocks := []string{strings.Join(headers, "\n"), markdown.Remarks(message.Notes...)}
	for _, body := range message.Bodies {
		text := strings.TrimSpace(body.Text)
		if body.IsHTML {
			page, err := webpage.Read(ctx, text, reading.Selection{TextOnly: selection.TextOnly})
			if err != nil {
				return reading.Content{}, err
			}
			text = page.Text
		}
		blocks = append(blocks, text)
	}
	if len(message.Attachments) > 0 && selection.Depth == 0 && !selection.TextOnly {
		blocks = append(blocks, "[unzip_file saves this mail's attachments as files.]")
	}
	for i, attachment := range message.Attachments {
		title := fmt.Sprintf("Attachment %q, %d bytes", attachment.Name, len(attachment.Data))
		inner, err := readAttachment(ctx, attachment, i, selection)
		if len(content.Pictures)+len(inner.Pictures) > reading.MaxPictures {
			err = fmt.Errorf("one call shows at most %d pictures", reading.MaxPictures)
		}
		if err != nil {
			blocks = append(blocks, markdown.Remarks(fmt.Sprintf("%s, is not read: %v.", title, err)))
			continue
		}
		blocks = append(blocks, markdown.Remarks(title), inner.Text)
		for _, picture := range inner.Pictures {
			// Without a label, the text that OCR finds in one photo could be taken for another's.
			picture.Label = cmp.Or(picture.Label, title)
			content.Pictures = append(content.Pictures, picture)
		}
		content.Partial = content.Partial || inner.Partial
	}
	content.Text = markdown.JoinBlocks(blocks...)
	return content, ctx.Err()
}

// readAttachment reads a mail's attachment with an index, or says why it does not.
func readAttachment(
	ctx context.Context,
	attachment mailfile.Attachment,
	index int,
	ofMail reading.Selection,
) (reading.Content, error) {
	switch {
	case attachment.Err != nil:
		return reading.Content{}, attachment.Err
	case ctx.Err() != nil:
		return reading.Content{}, ctx.Err()
	case ofMail.Depth >= maxMailDepth || index >= maxAttachments:
		return reading.Content{}, errors.New("there are too many attachments")
	case strings.HasPrefix(attachment.MediaType, "image/") && len(attachment.Data) < largestLogo:
		return reading.Content{}, errors.New("it is a small picture, such as a logo")
	}
	selection := reading.Selection{UpTo: ofMail.UpTo, TextOnly: ofMail.TextOnly, Depth: ofMail.Depth + 1}
	return Read(ctx, attachment.Name, attachment.Data, selection)
}
