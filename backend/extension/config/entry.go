package config

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/network"
	"gander/backend/platform/settings"
	"gander/backend/platform/text"
)

// An Entry is one extension as it is to be run.
type Entry struct {
	settings.Extension
	Key string
	// Owner is the id of the chat that the extension belongs to. It is empty for those in the settings.
	Owner string
	// Stamp changes with the extension's secrets, whichever process saved them.
	Stamp string
	// Builtin is set for an extension that comes with Gander.
	Builtin *tool.Builtin `json:"-"`
	// Granted holds the further folders of the chat that uses the extension, if it is confined.
	Granted GrantedFolders `json:"-"`
}

// GrantedFolders holds the further folders that the user has allowed a chat.
type GrantedFolders struct{ Write, Read []string }

// Title returns the name that the user sees.
func (e Entry) Title() string { return cmp.Or(e.Name, e.Key) }

// IsRemote reports whether the extension is reached over HTTP.
func (e Entry) IsRemote() bool { return e.Type == settings.TypeHTTP || e.Type == settings.TypeSSE }

// HasServer reports whether an MCP server answers the extension's tools.
// A built-in extension has one only while it runs in a container.
func (e Entry) HasServer() bool {
	if e.Builtin != nil {
		return e.Builtin.Portable && e.Container != ""
	}
	return e.Type != settings.TypeFrontend
}

// HasProcess reports whether Gander starts a program for the extension.
func (e Entry) HasProcess() bool { return e.HasServer() && !e.IsRemote() }

// Reach returns what the extension's tools can touch. A server at a local address is taken to reach all local files.
func (e Entry) Reach() tool.Reach {
	switch {
	case !e.HasServer():
		return tool.ReachWindow
	case e.IsRemote() && e.Socket == "" && !network.IsLocal(e.URI):
		return tool.ReachService
	default:
		return tool.ReachComputer
	}
}

// Command returns the extension's program and its arguments, or nil if it has no process.
func (e Entry) Command() []string {
	switch {
	case !e.HasProcess():
		return nil
	case e.Builtin != nil:
		return []string{"gander", "mcp", "--unconfined", e.Builtin.Key}
	default:
		return append([]string{e.Cmd}, e.Args...)
	}
}

// Endpoint returns the extension's address with these variables filled in.
func (e Entry) Endpoint(variables map[string]string) (*url.URL, error) {
	return parseEndpoint(Substitute(e.URI, variables))
}

// Host returns the host in the extension's address as it is written, or "" if there is none.
func (e Entry) Host() string {
	endpoint, err := parseEndpoint(e.URI)
	if err != nil {
		return ""
	}
	return endpoint.Host
}

func parseEndpoint(address string) (*url.URL, error) {
	endpoint, err := url.Parse(address)
	isWeb := err == nil && (endpoint.Scheme == "http" || endpoint.Scheme == "https")
	if !isWeb || endpoint.Host == "" || endpoint.User != nil {
		return nil, chat.NewProblem("problem.extensionAddress").Offer(chat.RemedyExtensions)
	}
	return endpoint, nil
}

// Offers reports whether the entry lets the model have the tool with this name.
func (e Entry) Offers(tool string) bool {
	return len(e.AvailableTools) == 0 || slices.Contains(e.AvailableTools, tool)
}

// Fingerprint returns a text that is equal for entries that can share a process.
func (e Entry) Fingerprint() string {
	// Each step asks for the fingerprint of every built-in extension, so theirs is cheap.
	if e.Builtin != nil && !e.HasServer() && e.Fault == nil {
		return e.Key + "/" + strings.Join(e.AvailableTools, "/")
	}
	// Only declared tools could fail to encode, and validate has removed those that do.
	data, _ := json.Marshal(e)
	return text.ShortHash(string(data))
}
