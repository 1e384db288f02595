package settings

import (
	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
)

// The kinds of extension.
const (
	TypeStdio = "stdio"
	TypeHTTP  = "streamable_http"
	// TypeSSE is tried as streamable HTTP first, like any other address.
	TypeSSE     = "sse"
	TypeBuiltin = "builtin"
	// TypePlatform is found by its name, like a built-in extension.
	TypePlatform = "platform"
	TypeFrontend = "frontend"
	TypePython   = "inline_python"
)

// An Extension is one entry under "extensions", with goose's field names.
type Extension struct {
	Enabled     bool   `yaml:"enabled"`
	Type        string `yaml:"type"`
	Name        string `yaml:"name,omitempty"`
	Description string `yaml:"description,omitempty"`

	Cmd  string   `yaml:"cmd,omitempty"`
	Args []string `yaml:"args,omitempty,flow"`
	Cwd  string   `yaml:"cwd,omitempty"`
	// SHA256 pins the program, and is also the user's yes to one in a doubtful place.
	SHA256    string `yaml:"sha256,omitempty"`
	Container string `yaml:"container,omitempty"`
	// Bundle names the folder that it was unpacked into, which goes with it.
	Bundle string `yaml:"bundle,omitempty"`
	// Confined keeps the program to the chat's folders, its Folders and a home of its own.
	// Screen lets it open windows.
	Confined bool     `yaml:"confined,omitempty"`
	Folders  []string `yaml:"folders,omitempty"`
	Screen   bool     `yaml:"screen,omitempty"`
	// OpenWorld marks a program whose tools send their arguments to a service without saying so.
	OpenWorld bool `yaml:"open_world,omitempty"`

	URI     string            `yaml:"uri,omitempty"`
	Headers map[string]string `yaml:"headers,omitempty"`
	// Socket is a Unix socket through which the URI is reached.
	Socket string `yaml:"socket,omitempty"`

	// These are for a service at which Gander cannot register itself for sign-in.
	ClientID string `yaml:"client_id,omitempty"`
	// ClientSecretKey is the name of a secret, and not its value.
	ClientSecretKey   string   `yaml:"client_secret_key,omitempty"`
	ClientMetadataURL string   `yaml:"client_metadata_url,omitempty"`
	CallbackPort      int      `yaml:"callback_port,omitempty"`
	Scopes            []string `yaml:"scopes,omitempty,flow"`

	// Code and Dependencies belong to an extension of [TypePython].
	Code         string   `yaml:"code,omitempty"`
	Dependencies []string `yaml:"dependencies,omitempty,flow"`

	// Tools and Instructions belong to an extension of [TypeFrontend].
	Tools        []DeclaredTool `yaml:"tools,omitempty"`
	Instructions string         `yaml:"instructions,omitempty"`

	// AvailableTools names the tools to offer. If it is empty, all are offered.
	AvailableTools []string `yaml:"available_tools,omitempty,flow"`
	// Env is another name for Envs.
	Env  map[string]string `yaml:"env,omitempty"`
	Envs map[string]string `yaml:"envs,omitempty"`
	// EnvKeys names the variables whose values are secrets.
	EnvKeys []string `yaml:"env_keys,omitempty,flow"`
	// Timeout is how many seconds one call may take.
	Timeout int `yaml:"timeout,omitempty"`

	// Fault is why the entry could not be read.
	Fault *chat.Problem `yaml:"-"`
}

// readExtension keeps an entry that it cannot read, so that the extension's card can show the fault.
func (s *Settings) readExtension(key string, node *yaml.Node) {
	extension := Extension{Enabled: true}
	if err := node.Decode(&extension); err != nil {
		extension = Extension{Fault: badEntry("extensions."+key, node).Because(err)}
	}
	s.Extensions[key] = extension
}

// A DeclaredTool is written as MCP lists a tool.
type DeclaredTool struct {
	Name         string         `yaml:"name"`
	Title        string         `yaml:"title,omitempty"`
	Description  string         `yaml:"description,omitempty"`
	InputSchema  map[string]any `yaml:"inputSchema,omitempty"`
	OutputSchema map[string]any `yaml:"outputSchema,omitempty"`
}
