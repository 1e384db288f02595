package settings

import "gander/backend/chat"

// The kinds of extension.
const (
	TypeStdio    = "stdio"
	TypeHTTP     = "streamable_http"
	TypeSSE      = "sse" // tried as streamable HTTP first, like any other address
	TypeBuiltin  = "builtin"
	TypePlatform = "platform" // found by its name, like a built-in one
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
	// Confined keeps the program to the chat's folders, its Folders and a home of its own. Screen lets it open windows.
	Confined bool     `yaml:"confined,omitempty"`
	Folders  []string `yaml:"folders,omitempty"`
	Screen   bool     `yaml:"screen,omitempty"`
	// OpenWorld marks a program whose tools send their arguments to a service without saying so.
	OpenWorld bool `yaml:"open_world,omitempty"`

	URI     string            `yaml:"uri,omitempty"`
	Headers map[string]string `yaml:"headers,omitempty"`
	Socket  string            `yaml:"socket,omitempty"` // a Unix socket to reach the URI through

	// These are for a service at which Gander cannot register itself for sign-in.
	ClientID          string   `yaml:"client_id,omitempty"`
	ClientSecretKey   string   `yaml:"client_secret_key,omitempty"` // the name of a secret
	ClientMetadataURL string   `yaml:"client_metadata_url,omitempty"`
	CallbackPort      int      `yaml:"callback_port,omitempty"`
	Scopes            []string `yaml:"scopes,omitempty,flow"`

	Code         string   `yaml:"code,omitempty"` // of inline Python
	Dependencies []string `yaml:"dependencies,omitempty,flow"`

	Tools        []DeclaredTool `yaml:"tools,omitempty"` // of a Frontend extension
	Instructions string         `yaml:"instructions,omitempty"`

	AvailableTools []string          `yaml:"available_tools,omitempty,flow"` // all, if empty
	Env            map[string]string `yaml:"env,omitempty"`                  // another name for Envs
	Envs           map[string]string `yaml:"envs,omitempty"`
	EnvKeys        []string          `yaml:"env_keys,omitempty,flow"` // variables whose values are secrets
	Timeout        int               `yaml:"timeout,omitempty"`       // seconds for one call

	// Fault is why the entry could not be read.
	Fault *chat.Problem `yaml:"-"`
}

// A DeclaredTool is written as MCP lists a tool.
type DeclaredTool struct {
	Name         string         `yaml:"name"`
	Title        string         `yaml:"title,omitempty"`
	Description  string         `yaml:"description,omitempty"`
	InputSchema  map[string]any `yaml:"inputSchema,omitempty"`
	OutputSchema map[string]any `yaml:"outputSchema,omitempty"`
}
