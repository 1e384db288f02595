package proposal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"gander/backend/chat"
)

// Real settings are a few kilobytes with a few dozen brackets, and the parser spends stack on each.
const (
	maxBytes    = 1 << 20
	maxBrackets = 5000
)

var errTooLarge = errors.New("it is larger than the limit of 1 MB or 5,000 brackets")

var codeFence = regexp.MustCompile("^\\s*```\\w*\\r?\\n")

var webAddress = regexp.MustCompile(
	`(?i)^(?:(https?://)(\S+(?:<.*>\S*)?)|((?:[a-z0-9-]+\.)+[a-z]{2,}/(?:\S*/)?(?:mcp|sse)/?))$`,
)

var isJSON = regexp.MustCompile(`^(?:[{[]|//|/\*|"[^"]*"\s*:)`)

// Opened says where to look for what the system has opened Gander with, if that is a link or a bundle.
func Opened(argument, folder string) (Query, bool) {
	if _, ok := linkIn(argument); ok {
		return Query{Place: PlaceText, Text: argument}, true
	}
	if link, err := url.Parse(argument); err == nil && link.Scheme == "file" {
		// Some Linux desktops name a file in this way.
		argument = link.Path
	} else if !filepath.IsAbs(argument) {
		argument = filepath.Join(folder, argument)
	}
	ending := strings.ToLower(filepath.Ext(argument))
	return Query{Place: PlaceBundle, Text: argument}, ending == ".mcpb" || ending == ".dxt"
}

func linkIn(text string) (*url.URL, bool) {
	link, err := url.Parse(text)
	return link, err == nil && (link.Scheme == "gander" || link.Scheme == "goose")
}

// read takes a command, an address, a gander:// or goose:// link, or JSON as READMEs print it.
func read(text string) ([]Proposal, error) {
	if len(text) > maxBytes {
		return nil, chat.NewProblem("problem.snippet").Because(errTooLarge)
	}
	// Web pages indent with no-break spaces.
	text = strings.ReplaceAll(text, "\u00A0", " ")
	text = strings.TrimSpace(strings.Trim(codeFence.ReplaceAllString(text, ""), "` \t\r\n\uFEFF"))
	if link, ok := linkIn(text); ok {
		return fromLink(link)
	}
	if address := webAddress.FindStringSubmatch(text); address != nil {
		return []Proposal{fromAddress(cmp.Or(address[1], "https://") + address[2] + address[3])}, nil
	}
	if !isJSON.MatchString(text) {
		return fromCommand(strings.TrimPrefix(text, "$ "))
	}
	// Some READMEs print only the inside of the outer braces.
	if strings.HasPrefix(text, `"`) {
		text = "{" + text + "\n}"
	}
	proposals, err := fromJSON([]byte(text), "")
	if err == nil && len(proposals) == 0 {
		err = errNothingToRun
	}
	if err != nil {
		return nil, chat.NewProblem("problem.snippet").Because(err)
	}
	return proposals, nil
}

// fromAddress proposes a remote extension. Its key is optional, since many services do without one.
func fromAddress(address string) Proposal {
	s := source{URL: address, Headers: map[string]scalar{"Authorization": "Bearer "}}
	p := s.propose(s.title())
	p.Inputs[len(p.Inputs)-1].Required = false
	return p
}

func fromLink(link *url.URL) ([]Proposal, error) {
	query := link.Query()
	s := source{
		Command: query.Get("cmd"),
		URL:     query.Get("url"),
		Args:    scalars(query["arg"]),
		Env:     map[string]scalar{},
		Headers: map[string]scalar{},
	}
	if link.Host != "extension" || query.Get("name") == "" || s.Command == "" && s.URL == "" {
		return nil, chat.NewProblem("problem.snippet").
			Because(errors.New("an extension's link needs a name, and a cmd or a url"))
	}
	for _, pair := range query["env"] {
		// What follows the name only describes the value.
		name, _, _ := strings.Cut(pair, "=")
		s.Env[name] = "<value>"
	}
	for _, pair := range query["header"] {
		name, value, _ := strings.Cut(pair, "=")
		// Links from goose encode the value twice. One that is encoded only once is taken as it is.
		decoded, _ := url.PathUnescape(value)
		s.Headers[name] = scalar(cmp.Or(decoded, value))
	}
	return []Proposal{s.propose(query.Get("name"))}, nil
}

// fromJSON reads the extensions in JSON that may have comments and trailing commas.
func fromJSON(text []byte, origin string) ([]Proposal, error) {
	if len(text) > maxBytes || strings.Count(string(text), "{")+strings.Count(string(text), "[") > maxBrackets {
		return nil, errTooLarge
	}
	text, err := hujson.Standardize(append(text, '\n'))
	if err != nil {
		return nil, err
	}
	return findServers(text, "", origin, 0)
}

// findServers finds the extensions under whatever keys a host wraps them in,
// such as "mcpServers", or "mcp" and "servers".
func findServers(text json.RawMessage, name, origin string, depth int) ([]Proposal, error) {
	var members map[string]json.RawMessage
	// Anything but an object has no members, and so holds no extension.
	_ = json.Unmarshal(text, &members)
	if depth > 3 {
		return nil, nil
	}
	isText := func(key string) bool { return strings.HasPrefix(string(members[key]), `"`) }
	if isText("command") || isText("url") || isText("serverUrl") {
		var s source
		if err := json.Unmarshal(text, &s); err != nil {
			return nil, err
		}
		if err := s.tidy(); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		p := s.propose(cmp.Or(name, s.title()))
		if origin != "" {
			p.foundIn(origin)
		}
		return []Proposal{p}, nil
	}
	var proposals []Proposal
	for _, key := range slices.Sorted(maps.Keys(members)) {
		found, err := findServers(members[key], key, origin, depth+1)
		if err != nil {
			return nil, err
		}
		proposals = append(proposals, found...)
	}
	return proposals, nil
}
