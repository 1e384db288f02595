package tool

import (
	"net/url"
	"strings"

	"gander/backend/chat"
)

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
