package extension

import (
	"encoding/json"
	"net/mail"
	"regexp"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
)

// These match an argument's label, as chat.Humanise writes it.
var (
	recipientLabel = regexp.MustCompile(`(?i)^((to|cc|bcc)( (recipients?|address(es)?|emails?|list))?|` +
		`recipients?( .*)?|attendees?( .*)?|channel( id| name)?|(chat|user|thread|conversation|room|group) id|` +
		`phone( number)?|e-?mails?( address(es)?)?|repo(sitory)?)$`)
	envelopeLabel   = regexp.MustCompile(`(?i)^(message|e?mail|draft)$`)
	subjectLabel    = regexp.MustCompile(`(?i)^(subject|title)$`)
	textLabel       = regexp.MustCompile(`(?i)^(body|text|message|content|(html|plain|text) ?body|body (html|text))$`)
	attachmentLabel = regexp.MustCompile(`(?i)^(attachments?|files?)( .*)?$`)
	placeLabel      = regexp.MustCompile(`(?i)^(host(name)?|domain|endpoint|.*\b(url|uri)s?)$`)
	mailAddress     = regexp.MustCompile(`[^\s<>,;:"'()•]+@[^\s<>,;:"'()]+`)
	// A link on a line of its own is where a call goes. One in the middle of a text is only mentioned.
	loneLink = regexp.MustCompile(`(?im)^[\s•]*(?:[^:\n]{1,40}: )?((?:https?|wss?|ftp)://\S.*)$`)
)

// previewOf lays out the call of a tool that Gander knows nothing about, as a message if it is one,
// and finds where it would reach.
func previewOf(arguments json.RawMessage, readOnly bool) chat.Preview {
	fields := fieldsOf(arguments, envelopeLabel.MatchString)
	preview := chat.Preview{Fields: fields}
	message, rest := messageIn(fields)
	if message.Recipients != nil && message.Subject+message.Text != "" && !readOnly {
		preview.Letter = &message
		preview.Fields = rest
	}

	addDestination := func(name string, sends bool) {
		added := chat.Destination{Name: strings.ToLower(name), Sends: sends, What: message.Attachments}
		if !slices.ContainsFunc(preview.Destinations, func(d chat.Destination) bool { return d.Name == added.Name }) {
			preview.Destinations = append(preview.Destinations, added)
		}
	}
	for _, field := range fields {
		if !readOnly {
			for _, address := range recipientsIn(field, preview.Letter) {
				addDestination(address, true)
			}
		}
		for _, host := range hostsIn(field) {
			addDestination(host.Name, host.Sends || !readOnly)
		}
	}
	return preview
}

// messageIn sorts a call's fields into those of a message and the rest.
func messageIn(fields []chat.Field) (message chat.MailPreview, rest []chat.Field) {
	for _, field := range fields {
		switch label := field.Label; {
		case field.Value == "" || field.Value == "null":
			rest = append(rest, field)
		case recipientLabel.MatchString(label):
			message.Recipients = append(message.Recipients, field)
		case subjectLabel.MatchString(label) && message.Subject == "":
			message.Subject = field.Value
		case textLabel.MatchString(label) && message.Text == "":
			message.Text = field.Value
		case attachmentLabel.MatchString(label):
			names := strings.Split(strings.TrimPrefix(field.Value, "• "), "\n• ")
			message.Attachments = append(message.Attachments, names...)
		default:
			rest = append(rest, field)
		}
	}
	return message, rest
}

// recipientsIn returns whom a field sends something to. The letter is nil for a call that is not a message.
func recipientsIn(field chat.Field, letter *chat.MailPreview) []string {
	mentionsMail := strings.Contains(strings.ToLower(field.Label+field.Value), "mail")
	namesRecipients := recipientLabel.MatchString(field.Label) || mentionsMail && !textLabel.MatchString(field.Label)
	if !namesRecipients {
		return nil
	}
	addresses := mailAddress.FindAllString(field.Value, -1)
	if letter == nil {
		return slices.DeleteFunc(addresses, func(address string) bool {
			_, err := mail.ParseAddress(address)
			return err != nil
		})
	}
	// A message may also go to a channel or a telephone number.
	if addresses == nil && slices.Contains(letter.Recipients, field) {
		return []string{field.Value}
	}
	return addresses
}

func hostsIn(field chat.Field) (hosts []chat.Destination) {
	if textLabel.MatchString(field.Label) {
		return nil
	}
	links := loneLink.FindAllStringSubmatch(field.Value, -1)
	if links == nil && placeLabel.MatchString(field.Label) && strings.Contains(field.Value, ".") &&
		!strings.Contains(field.Value, "://") {
		links = [][]string{{"", "https://" + field.Value}}
	}
	for _, link := range links {
		hosts = append(hosts, tool.DestinationOf(link[1]))
	}
	return hosts
}
