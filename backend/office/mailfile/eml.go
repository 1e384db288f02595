package mailfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset" // Mail still comes in the encodings before Unicode.
	"github.com/emersion/go-message/textproto"

	"gander/backend/office/codepage"
	"gander/backend/office/reading"
	"gander/backend/platform/text"
)

// shownHeaders are those that a mail program shows. When and Where are those of a meeting that came from Outlook.
var shownHeaders = []string{"From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject", "When", "Where"}

// ParseEML reads a mail in the Internet's format. What is broken in it is noted, and the rest is read.
func ParseEML(data []byte) (Message, error) {
	// Old Macs end a line with a carriage return alone.
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	var m Message
	data = m.mendHeaders(bytes.TrimLeft(bytes.TrimPrefix(data, []byte("\uFEFF")), "\r\n"))
	body := bufio.NewReader(bytes.NewReader(data))
	header, err := textproto.ReadHeader(body)
	if err != nil {
		return Message{}, reading.Damaged(err)
	}
	for _, name := range shownHeaders {
		m.addHeader(name, decodeWords(strings.Join(header.Values(name), ", ")))
	}
	if importance := strings.ToLower(header.Get("Importance")); importance != "normal" {
		m.addHeader("Importance", importance)
	}
	m.Bodies, err = m.readPart(header, body, 0)
	return m, err
}

// decodeWords reads a header's value. A word in an unknown encoding stays as it is written.
func decodeWords(value string) string {
	var header message.Header
	header.Set("Value", codepage.DecodeNamed([]byte(value), ""))
	// With the error comes the value as it is written.
	decoded, _ := header.Text("Value")
	return decoded
}

var (
	headerLine        = regexp.MustCompile(`^[!-9;-~]+:`)
	boundaryParameter = regexp.MustCompile(`(?i)boundary\s*=\s*(?:"([^"]*)"|([^;\s]*))`)
)

// mendHeaders takes out the lines among headers that are none, at which the library would stop, and notes them.
func (m *Message) mendHeaders(data []byte) []byte {
	const maxQuoted = 20
	mended := make([]byte, 0, len(data))
	boundaries := map[string]bool{}
	var broken []string
	inHeader, canFold := true, false
	for line := range bytes.Lines(data) {
		trimmed := bytes.TrimRight(line, " \t\r\n")
		switch {
		case bytes.HasPrefix(line, []byte("--")) && boundaries[string(trimmed[2:])]:
			inHeader, canFold = true, false
			mended = appendBoundary(mended, trimmed)
			continue
		case bytes.HasPrefix(line, []byte("--")) && boundaries[strings.TrimSuffix(string(trimmed[2:]), "--")]:
			inHeader = false
			mended = appendBoundary(mended, trimmed)
			continue
		case !inHeader:
		case len(bytes.TrimRight(line, "\r\n")) == 0:
			inHeader = false
		case headerLine.Match(line), canFold && (line[0] == ' ' || line[0] == '\t'):
			canFold = true
			if found := boundaryParameter.FindSubmatch(line); found != nil {
				boundaries[string(found[1])+string(found[2])] = true
			}
		case len(mended) == 0 && bytes.HasPrefix(line, []byte("From ")):
			// A mailbox puts this line before each mail.
			continue
		default:
			broken = append(broken, codepage.DecodeNamed(trimmed, ""))
			continue
		}
		mended = append(mended, line...)
	}
	if len(broken) > 0 {
		const note = "Lines among its headers that are no headers (%d): %q. Read with raw to see them in place."
		m.Notes = append(m.Notes, fmt.Sprintf(note, len(broken), broken[:min(len(broken), maxQuoted)]))
	}
	return mended
}

// appendBoundary puts the standard line ends around a boundary, since the library misses one with other line ends
// than the first. Both belong to the boundary, so no part's bytes change.
func appendBoundary(mail, boundary []byte) []byte {
	mail = bytes.TrimSuffix(bytes.TrimSuffix(mail, []byte("\n")), []byte("\r"))
	return fmt.Appendf(mail, "\r\n%s\r\n", boundary)
}

var looseParameter = regexp.MustCompile(`;\s*([\w-]+)\s*=\s*(?:"([^"]*)"|([^;]*))`)

// parameters splits a header such as Content-Type. It also takes what mail programs write against the standard,
// such as a name with spaces and no quotation marks.
func parameters(value string) (string, map[string]string) {
	var header message.Header
	header.Set("Content-Disposition", codepage.DecodeNamed([]byte(value), ""))
	if first, found, err := header.ContentDisposition(); err == nil {
		return first, found
	}
	found := map[string]string{}
	for _, match := range looseParameter.FindAllStringSubmatch(value, -1) {
		found[strings.ToLower(match[1])] = decodeWords(strings.TrimSpace(match[2] + match[3]))
	}
	first, _, _ := strings.Cut(value, ";")
	return strings.ToLower(strings.TrimSpace(first)), found
}

// readPart returns the bodies in a part, and adds its attachments.
func (m *Message) readPart(header textproto.Header, content io.Reader, nesting int) ([]Body, error) {
	mediaType, typeParameters := parameters(cmp.Or(header.Get("Content-Type"), "text/plain"))
	if boundary := typeParameters["boundary"]; strings.HasPrefix(mediaType, "multipart/") && boundary != "" {
		parts := textproto.NewMultipartReader(content, boundary)
		return m.readParts(parts, mediaType == "multipart/alternative", nesting+1)
	}
	data, err := decodeTransfer(header, content)
	_, dispositionParameters := parameters(header.Get("Content-Disposition"))
	name := cmp.Or(dispositionParameters["filename"], typeParameters["name"])
	isText := mediaType == "text/plain" || mediaType == "text/html" || strings.HasPrefix(mediaType, "multipart/")
	if name == "" && (isText || !strings.Contains(mediaType, "/")) {
		if err != nil {
			m.Notes = append(m.Notes, "Its text is damaged, and some may be missing.")
		}
		return []Body{{Text: decodeBody(data, typeParameters["charset"]), IsHTML: mediaType == "text/html"}}, nil
	}
	attachment := Attachment{Name: cmp.Or(name, nameFor(mediaType)), MediaType: mediaType, Data: data}
	if err != nil {
		attachment.Err = reading.Damaged(err)
	}
	// An invitation is often sent twice, as a part of the text and as a file.
	isSame := func(other Attachment) bool { return other.Name == invitationName && bytes.Equal(other.Data, data) }
	m.Attachments = slices.DeleteFunc(m.Attachments, isSame)
	return nil, m.attach(attachment)
}

func decodeBody(data []byte, charset string) string {
	// Many programs say ASCII whatever they send.
	if strings.EqualFold(charset, "us-ascii") {
		charset = ""
	}
	return text.UnixLines(codepage.DecodeNamed(data, charset))
}

// decodeTransfer undoes base64 or quoted-printable. The library is not told the charset, since it would convert an
// attached text file, which must keep its bytes.
func decodeTransfer(header textproto.Header, content io.Reader) ([]byte, error) {
	var transfer message.Header
	transfer.Set("Content-Transfer-Encoding", header.Get("Content-Transfer-Encoding"))
	entity, encodingErr := message.New(transfer, content)
	data, err := io.ReadAll(entity.Body)
	return data, cmp.Or(encodingErr, err)
}

const invitationName = "invitation.ics"

// nameFor names an attachment that has no name.
func nameFor(mediaType string) string {
	_, subtype, _ := strings.Cut(mediaType, "/")
	usual := map[string]string{"rfc822": "message.eml", "calendar": invitationName, "vcard": "contact.vcf"}
	return cmp.Or(usual[subtype], "attachment."+subtype)
}

// readParts takes the last of alternatives, which is the one that a mail program shows.
func (m *Message) readParts(parts *textproto.MultipartReader, areAlternatives bool, nesting int) ([]Body, error) {
	if nesting > maxNesting {
		return nil, errNesting
	}
	var bodies []Body
	for {
		part, err := parts.NextPart()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				m.Notes = append(m.Notes, "It is cut short or damaged, and later parts may be missing.")
			}
			return bodies, nil
		}
		more, err := m.readPart(part.Header, part, nesting)
		if err != nil {
			return nil, err
		}
		if areAlternatives && slices.ContainsFunc(more, func(b Body) bool { return strings.TrimSpace(b.Text) != "" }) {
			bodies = nil
		}
		bodies = append(bodies, more...)
	}
}
