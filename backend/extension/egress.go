package extension

import (
	"encoding/json"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"gander/backend/chat"
)

// These match an argument's label, as chat.Humanise writes it.
var (
	recipientLabel = regexp.MustCompile(
		`(?i)^((to|cc|bcc)( (recipients?|address(es)?|emails?|list))?|recipients?( .*)?|attendees?( .*)?|channel( id| name)?|(chat|user|thread|conversation|room|group) id|phone( number)?|e-?mails?( address(es)?)?|repo(sitory)?)$`,
	)
	envelopeLabel   = regexp.MustCompile(`(?i)^(message|e?mail|draft)$`)
	subjectLabel    = regexp.MustCompile(`(?i)^(subject|title)$`)
	textLabel       = regexp.MustCompile(`(?i)^(body|text|message|content|(html|plain|text) ?body|body (html|text))$`)
	attachmentLabel = regexp.MustCompile(`(?i)^(attachments?|files?)( .*)?$`)
	placeLabel      = regexp.MustCompile(`(?i)^(host(name)?|domain|endpoint|.*\b(url|uri)s?)$`)
	mailAddress     = regexp.MustCompile(`[^\s<>,;:"'()•]+@[^\s<>,;:"'()]+`)
	// A link on a line of its own is where a call goes. One in the middle of a text is only mentioned.
	loneLink = regexp.MustCompile(`(?im)^[\s•]*(?:[^:\n]{1,40}: )?((?:https?|wss?|ftp)://\S.*)$`)
)

// previewOf lays a stranger's call out, as a message if it is one, and finds where it would reach.
func previewOf(arguments json.RawMessage, readOnly bool) (preview chat.Preview) {
	fields := fieldsOf(arguments, envelopeLabel.MatchString)
	message := chat.MailPreview{}
	rest := []chat.Field(nil)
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
			message.Attachments = append(
				message.Attachments,
				strings.Split(strings.TrimPrefix(field.Value, "• "), "\n• ")...)
		default:
			rest = append(rest, field)
		}
	}
	preview.Fields = fields
	isLetter := message.Recipients != nil && message.Subject+message.Text != "" && !readOnly
	if isLetter {
		preview.Letter, preview.Fields = &message, rest
	}

	reach := func(name string, sends bool) {
		name = strings.ToLower(name)
		if !slices.ContainsFunc(preview.Destinations, func(d chat.Destination) bool { return d.Name == name }) {
			preview.Destinations = append(
				preview.Destinations,
				chat.Destination{Name: name, Sends: sends, What: message.Attachments},
			)
		}
	}
	for _, field := range fields {
		isRecipient := recipientLabel.MatchString(field.Label) ||
			!textLabel.MatchString(field.Label) && strings.Contains(strings.ToLower(field.Label+field.Value), "mail")
		addresses := mailAddress.FindAllString(field.Value, -1)
		if addresses == nil && isLetter && slices.Contains(message.Recipients, field) {
			addresses = []string{field.Value}
		}
		for _, address := range addresses {
			if _, err := mail.ParseAddress(address); !readOnly && isRecipient && (err == nil || isLetter) {
				reach(address, true)
			}
		}
		for _, host := range hostsIn(field) {
			reach(host.Name, host.Sends || !readOnly)
		}
	}
	return preview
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
		hosts = append(hosts, DestinationOf(link[1]))
	}
	return hosts
}

// DestinationOf names where a link leads. A query is data that it sends there.
func DestinationOf(link string) chat.Destination {
	parsed, err := url.Parse(strings.TrimSpace(link))
	if err != nil {
		return chat.Destination{Sends: true}
	}
	return chat.Destination{
		Name:  strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."),
		Sends: parsed.RawQuery != "",
	}
}
