// Package mailfile takes a saved mail apart into its headers, its text and its attachments.
// It reads .eml files and Outlook's .msg files.
package mailfile

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/emersion/go-message/mail"

	"gander/backend/office/reading"
)

const (
	maxNesting     = 20
	maxAttachments = 1000
)

var errNesting = fmt.Errorf("%w: its parts are nested more than %d deep", reading.ErrTooLarge, maxNesting)

// A Message is a mail as a mail program shows it.
type Message struct {
	Headers     []Header
	Bodies      []Body
	Attachments []Attachment
	// Notes are sentences on what could not be read.
	Notes []string
}

// A Header is a line such as the sender or the subject.
type Header struct{ Name, Value string }

// A Body is a part of the mail's own text.
type Body struct {
	Text   string
	IsHTML bool
}

// An Attachment is a file in a mail.
type Attachment struct {
	// Name is what the sender called it. It is never empty, and is not safe to use as a path.
	Name      string
	MediaType string
	Data      []byte
	// Err says why the data is missing or incomplete.
	Err error
}

func (m *Message) addHeader(name, value string) {
	// A line break in a value must not pass for another header.
	value = strings.Join(strings.Fields(value), " ")
	if value != "" {
		m.Headers = append(m.Headers, Header{Name: name, Value: value})
	}
}

func (m *Message) attach(attachment Attachment) error {
	if len(m.Attachments) == maxAttachments {
		return fmt.Errorf("%w: a mail may have %d attachments", reading.ErrTooLarge, maxAttachments)
	}
	m.Attachments = append(m.Attachments, attachment)
	return nil
}

// eml writes the message as an .eml file, which is how one that is attached to an Outlook message is handed on.
func (m *Message) eml() ([]byte, error) {
	var header mail.Header
	for _, field := range m.Headers {
		header.SetText(field.Name, field.Value)
	}
	var file bytes.Buffer
	writer, err := mail.CreateWriter(&file, header)
	if err != nil {
		return nil, err
	}
	bodies := m.Bodies
	notes := m.Notes
	var whole []Attachment
	for _, attachment := range m.Attachments {
		if attachment.Err == nil {
			whole = append(whole, attachment)
		} else {
			notes = append(notes, fmt.Sprintf("The attachment %q is missing: %v.", attachment.Name, attachment.Err))
		}
	}
	if len(notes) > 0 {
		bodies = append(bodies, Body{Text: "[" + strings.Join(notes, " ") + "]"})
	}
	for _, body := range bodies {
		var header mail.InlineHeader
		mediaType := map[bool]string{true: "text/html", false: "text/plain"}[body.IsHTML]
		header.SetContentType(mediaType, map[string]string{"charset": "utf-8"})
		part, err := writer.CreateSingleInline(header)
		if err := fill(part, err, []byte(body.Text)); err != nil {
			return nil, err
		}
	}
	for _, attachment := range whole {
		var header mail.AttachmentHeader
		header.SetContentType("application/octet-stream", nil)
		header.SetFilename(attachment.Name)
		part, err := writer.CreateAttachment(header)
		if err := fill(part, err, attachment.Data); err != nil {
			return nil, err
		}
	}
	err = writer.Close()
	return file.Bytes(), err
}

// fill writes and closes a part, unless making it has failed.
func fill(part io.WriteCloser, createErr error, data []byte) error {
	if createErr != nil {
		return createErr
	}
	if _, err := part.Write(data); err != nil {
		return err
	}
	return part.Close()
}
