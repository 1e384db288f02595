package network

import "net/url"

// IsWebAddress reports whether a text is an http or https address with a host.
func IsWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}
