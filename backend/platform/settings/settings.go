// Package settings reads and edits settings.yaml, a file that people may edit too.
//
// [File.Read] returns the [Settings], and [File.Apply] writes them through typed keys:
//
//	file.Apply(settings.ThemeKey.Set(settings.ThemeDark), settings.PermissionKey("shell").Unset())
//
// Each setting's name in the file, its default and its check are in declarations.go.
package settings

import "gander/backend/chat"

// Settings is what Gander understands of the file. Callers must not change it.
type Settings struct {
	// Model is the model of new chats.
	Model chat.Model
	// Interpreter reads the calls that a model has written wrongly as text. If it is unset, Gander picks one.
	Interpreter chat.Model
	// PricesURL is where newer prices of models are fetched from, if not from the usual place.
	PricesURL string
	// CompactAt is the share of a context window at which a chat is summarised. At 0 that waits for a refusal.
	CompactAt float64
	// SummariseCalls says whether the results of older calls are summarised in the background.
	SummariseCalls bool
	Limits         Limits
	Providers      map[string]Provider

	// Mode is the mode of new chats.
	Mode   chat.Mode
	Safety Safety
	// Permissions holds the user's rules by the tool's full name. Use [Settings.RuleFor] to decide on a call.
	Permissions map[string]Rule
	Extensions  map[string]Extension
	// AboutMe is what every chat is told of the user.
	AboutMe string
	// HintFiles names the files of hints to read besides the usual ones.
	HintFiles []string
	// SkillsOff names the skills that the user has switched off.
	SkillsOff []string
	Commands  []Command

	Network Network
	Search  Search
	Tracing Tracing
	// Relays holds the addresses of the Nostr relays through which chats are shared.
	Relays []string
	// CheckUpdates has the window look for a newer release each day.
	CheckUpdates bool

	Theme Theme
	// Language is empty while Gander speaks the system's language.
	Language string
	// TextSize is the size of all text, in percent.
	TextSize int
	// Background has Gander start at login, and go on when its window is closed.
	Background bool
	Window     Window
	// KeychainNoticeSeen is set once the user has read that there is no keychain.
	KeychainNoticeSeen bool

	// Faults lists the entries that could not be read. They stay in the file.
	Faults []*chat.Problem

	rulesUnreadable bool
}

// Network overrides the system's proxy and adds to its certificates.
type Network struct {
	Proxy string `yaml:"proxy,omitempty" json:"proxy"`
	// Certificates is the path of a PEM file.
	Certificates string `yaml:"certificates,omitempty" json:"certificates"`
}

// A Command gives a recipe, wherever it lies, a slash command.
type Command struct {
	Command string `yaml:"command"`
	Recipe  string `yaml:"recipe_path"`
}
