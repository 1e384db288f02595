package mailfile

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"gander/backend/office/codepage"
	"gander/backend/office/compound"
	"gander/backend/office/reading"
	"gander/backend/office/rtf"
	"gander/backend/platform/text"
)

// IsMSG reports whether a compound file is an Outlook message.
func IsMSG(top *compound.Storage) bool { return top.Stream("__properties_version1.0") != nil }

// ParseMSG reads an Outlook message. A message that is attached to it becomes an .eml file.
func ParseMSG(ctx context.Context, top *compound.Storage) (Message, error) {
	return msgFile{named: namedIDs(top)}.message(ctx, top, 0)
}

// A msgFile holds what a message shares with those within it.
type msgFile struct{ named map[int]int }

// maxEmbedding is low because a message grows by a third with each level at which it is written as an attachment.
const maxEmbedding = 5

func (f msgFile) message(ctx context.Context, storage *compound.Storage, nesting int) (Message, error) {
	headerSize := topHeader
	if nesting > 0 {
		headerSize = embeddedHeader
	}
	p := readProperties(storage, headerSize, 0)
	p.codePage = cmp.Or(p.number(tagMessageCodepage), p.number(tagInternetCodepage))
	var m Message
	m.addEnvelope(p)
	f.addMeeting(&m, p)
	m.addBody(ctx, p)
	for _, storage := range storage.Storages("__attach_version1.0_") {
		if err := m.attach(f.attachment(ctx, readProperties(storage, entryHeader, p.codePage), nesting)); err != nil {
			return Message{}, err
		}
	}
	return m, ctx.Err()
}

// address joins a name and the first address that is one of the Internet, and not one inside an Exchange server.
func address(p properties, nameID int, addressIDs ...int) string {
	name := p.text(nameID)
	for _, id := range addressIDs {
		if found := p.text(id); strings.Contains(found, "@") && found != name {
			return strings.TrimSpace(name + " <" + found + ">")
		}
	}
	return name
}

func (m *Message) addEnvelope(p properties) {
	// A received mail keeps its headers, which alone have the sender's time zone and the address for replies.
	// Without them, or if they are broken, the properties serve.
	received, _ := ParseEML([]byte(p.text(tagTransportHeaders)))
	original := map[string]string{}
	for _, header := range received.Headers {
		original[header.Name] = header.Value
	}
	author := address(p, tagSentRepresentingName, tagSentRepresentingSMTP, tagSentRepresentingEmail)
	sender := address(p, tagSenderName, tagSenderSMTPAddress, tagSenderEmail)
	m.addHeader("From", cmp.Or(author, sender, original["From"]))
	m.addHeader("Reply-To", cmp.Or(original["Reply-To"], p.text(tagReplyRecipientNames)))
	recipients := map[int][]string{}
	for _, storage := range p.storage.Storages("__recip_version1.0_") {
		recipient := readProperties(storage, entryHeader, p.codePage)
		kind := max(recipient.number(tagRecipientType)&3, 1)
		recipients[kind] = append(recipients[kind], address(recipient, tagDisplayName, tagSMTPAddress, tagEmailAddress))
	}
	m.addHeader("To", cmp.Or(strings.Join(recipients[1], ", "), p.text(tagDisplayTo)))
	m.addHeader("Cc", cmp.Or(strings.Join(recipients[2], ", "), p.text(tagDisplayCc)))
	m.addHeader("Bcc", cmp.Or(strings.Join(recipients[3], ", "), p.text(tagDisplayBcc)))
	m.addHeader("Date", cmp.Or(original["Date"], p.time(tagClientSubmitTime, tagMessageDeliveryTime)))
	m.addHeader("Subject", p.text(tagSubject))
	if _, isSet := p.numbers[tagImportance]; isSet {
		m.addHeader("Importance", map[int]string{0: "low", 2: "high"}[p.number(tagImportance)])
	}
}

// classNotes says what an item is that is no plain mail, by the beginning of its class.
var classNotes = map[string]string{
	"ipm.schedule.meeting.request":   "This is an invitation.",
	"ipm.schedule.meeting.canceled":  "This cancels the event.",
	"ipm.schedule.meeting.resp.pos":  "This accepts an invitation.",
	"ipm.schedule.meeting.resp.neg":  "This declines an invitation.",
	"ipm.schedule.meeting.resp.tent": "This accepts an invitation tentatively.",
	"ipm.appointment":                "This is an appointment.",
	"ipm.contact":                    "This is a contact, whose fields are not shown.",
	"ipm.distlist":                   "This is a group of contacts, whose members are not shown.",
	"ipm.task":                       "This is a task, whose dates and status are not shown.",
}

func (f msgFile) addMeeting(m *Message, p properties) {
	class := strings.ToLower(p.text(tagMessageClass))
	for prefix, note := range classNotes {
		if strings.HasPrefix(class, prefix) {
			m.Notes = append(m.Notes, note)
		}
	}
	start := p.time(f.named[lidAppointmentStartWhole], tagStartDate)
	if start == "" || strings.HasPrefix(class, "ipm.note") {
		return
	}
	when := start + " to " + p.time(f.named[lidAppointmentEndWhole], tagEndDate)
	if p.number(f.named[lidAppointmentSubType])&1 != 0 {
		when += ", all day"
	}
	if pattern := p.text(f.named[lidRecurrencePattern]); pattern != "" {
		when += ", " + pattern
	}
	m.addHeader("When", when)
	m.addHeader("Where", p.text(f.named[lidLocation]))
}

// addBody takes the richest of the forms in which Outlook keeps the text.
func (m *Message) addBody(ctx context.Context, p properties) {
	page := p.text(tagHTML)
	if raw := p.binary(tagHTML); utf8.Valid(raw) && !text.IsASCII(raw) {
		page = string(raw)
	} else if raw != nil {
		page = codepage.Decode(raw, p.number(tagInternetCodepage))
	}
	page = strings.TrimRight(page, "\x00")
	if page != "" {
		m.Bodies = []Body{{Text: page, IsHTML: true}}
		return
	}
	if compressed := p.binary(tagRTFCompressed); len(compressed) > 0 {
		body, err := rtfBody(ctx, compressed)
		if err != nil {
			m.Notes = append(m.Notes, fmt.Sprintf("Its formatted text is not read: %v.", err))
		} else if body.Text != "" {
			m.Bodies = []Body{body}
			return
		}
	}
	m.Bodies = []Body{{Text: text.UnixLines(p.text(tagBody))}}
}

func rtfBody(ctx context.Context, compressed compound.Bytes) (Body, error) {
	data, err := decompressRTF(compressed)
	if err != nil {
		return Body{}, err
	}
	if rtf.WrapsHTML(data) {
		page, err := rtf.UnwrapHTML(ctx, data)
		return Body{Text: page, IsHTML: true}, err
	}
	content, err := rtf.Read(ctx, data, reading.Selection{TextOnly: true})
	return Body{Text: content.Text}, err
}

func (f msgFile) attachment(ctx context.Context, p properties, nesting int) Attachment {
	attachment := Attachment{
		Name:      cmp.Or(p.text(tagAttachLongFilename, tagAttachFilename, tagDisplayName), "attachment"),
		MediaType: p.text(tagAttachMIMETag),
		Data:      p.binary(tagAttachData),
	}
	embedded := p.storage.Storages("__substg1.0_3701000D")
	switch {
	case attachment.Data != nil:
	case len(embedded) == 0:
		attachment.Err = fmt.Errorf(
			"%w: it is only a link to %q",
			reading.ErrUnsupported,
			p.text(tagAttachLongPathname),
		)
	case !IsMSG(embedded[0]):
		attachment.Err = fmt.Errorf("%w: it is an object of another program", reading.ErrUnsupported)
	case nesting == maxEmbedding:
		attachment.Err = fmt.Errorf("%w: mails are nested more than %d deep", reading.ErrTooLarge, maxEmbedding)
	default:
		attachment.Name = strings.TrimSuffix(attachment.Name, ".msg") + ".eml"
		var inner Message
		inner, attachment.Err = f.message(ctx, embedded[0], nesting+1)
		if attachment.Err == nil {
			attachment.Data, attachment.Err = inner.eml()
		}
	}
	return attachment
}
