package docread

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset" // mail in the encodings before Unicode
	"github.com/emersion/go-message/mail"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/platform/text"
)

const (
	maxAttachments = 10 // that are read; the others are named
	maxMailDepth   = 2  // of attachments within attachments
	maxMailNesting = 20
)

type mailReader struct {
	reading.Content
	depth       int
	upTo        int
	attachments []string
}

func readMail(ctx context.Context, data []byte, selection reading.Selection) (reading.Content, error) {
	top, err := message.Read(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF"))))
	if top == nil {
		return reading.Content{}, reading.Damaged(err)
	}
	var lines []string
	for _, field := range []string{"From", "To", "Cc", "Date", "Subject"} {
		if value, _ := top.Header.Text(field); value != "" { // in an unknown encoding it comes as it is written
			lines = append(lines, field+": "+value)
		}
	}
	m := mailReader{depth: selection.Depth, upTo: selection.UpTo}
	body, err := m.part(ctx, top, 0)
	m.Text = markdown.JoinBlocks(strings.Join(lines, "\n"), body, markdown.JoinBlocks(m.attachments...))
	return m.Content, err
}

func (m *mailReader) part(ctx context.Context, entity *message.Entity, nesting int) (string, error) {
	mediaType, _, _ := entity.Header.ContentType() // a broken one makes it an attachment
	if parts := entity.MultipartReader(); parts != nil {
		return m.multipart(ctx, parts, mediaType == "multipart/alternative", nesting+1)
	}
	data, err := io.ReadAll(entity.Body)
	if err != nil {
		return "", reading.Damaged(err)
	}
	name, _ := (&mail.AttachmentHeader{Header: entity.Header}).Filename()
	if name != "" || mediaType != "text/plain" && mediaType != "text/html" {
		if mediaType == "message/rfc822" {
			name = cmp.Or(name, "message.eml")
		}
		m.attach(ctx, cmp.Or(name, mediaType), mediaType, data)
		return "", ctx.Err()
	}
	body, err := text.Decode(data)
	if err != nil {
		return "", reading.Damaged(err)
	} else if mediaType == "text/html" {
		return readHTML(ctx, body.Text)
	}
	return strings.TrimSpace(text.UnixLines(body.Text)), nil
}

// multipart takes the last of alternatives, which is the one that a mail program shows.
func (m *mailReader) multipart(
	ctx context.Context,
	parts message.MultipartReader,
	alternatives bool,
	nesting int,
) (string, error) {
	if nesting > maxMailNesting {
		return "", fmt.Errorf("%w: its parts are nested more than %d deep", reading.ErrTooLarge, maxMailNesting)
	}
	var bodies []string
	for {
		entity, err := parts.NextPart()
		if entity == nil && errors.Is(err, io.EOF) {
			return markdown.JoinBlocks(bodies...), nil
		} else if entity == nil {
			return "", reading.Damaged(err)
		}
		body, err := m.part(ctx, entity, nesting)
		if err != nil {
			return "", err
		} else if alternatives && body != "" {
			bodies = nil
		}
		bodies = append(bodies, body)
	}
}

func (m *mailReader) attach(ctx context.Context, name, mediaType string, data []byte) {
	title := fmt.Sprintf("Attachment %q, %d bytes", name, len(data))
	var content reading.Content
	var err error
	switch {
	case m.depth >= maxMailDepth || len(m.attachments) >= maxAttachments:
		err = errors.New("there are too many attachments")
	case strings.HasPrefix(mediaType, "image/") && len(data) < 20<<10:
		err = errors.New("it is a small picture, such as a logo")
	default:
		content, err = Read(ctx, name, data, reading.Selection{UpTo: m.upTo, Depth: m.depth + 1})
		if len(m.Pictures)+len(content.Pictures) > reading.MaxPictures {
			err = fmt.Errorf("one call shows at most %d pictures", reading.MaxPictures)
		}
	}
	if err != nil {
		m.attachments = append(m.attachments, markdown.Remarks(fmt.Sprintf("%s, is not read: %v.", title, err)))
		return
	}
	m.Pictures = append(m.Pictures, content.Pictures...)
	m.Partial = m.Partial || content.Partial
	m.attachments = append(m.attachments, markdown.JoinBlocks(markdown.Remarks(title), content.Text))
}
