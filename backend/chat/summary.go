package chat

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"
)

// A Summary is a chat without its history: what the list shows, and how it is set up.
type Summary struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Named is set once the user chose the title, which then never changes by itself.
	Named   bool      `json:"named,omitzero"`
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	State   State     `json:"state"`
	Shelf   Shelf     `json:"shelf,omitzero"`
	// Tour is set while the window guides the user through this chat.
	Tour bool `json:"tour,omitzero"`
	// Planned is set from a request for a plan until one is accepted. It only tells [Recent] how far back to read;
	// [Planning] says whether a plan waits.
	Planned bool `json:"planned,omitzero"`

	Folder string `json:"folder"`
	RunConfig
	Model Model `json:"model"`
	Mode  Mode  `json:"mode"`
	// Instructions are added to the system prompt.
	Instructions string `json:"instructions,omitzero"`
	// Extensions run for this chat alone, beside those in the settings.
	Extensions []OwnExtension `json:"extensions,omitzero"`
	// With holds the keys of the built-in extensions that the user has switched on for this chat alone.
	With []string `json:"with,omitzero"`
	// Without holds the keys of the extensions that are switched off for this chat.
	Without []string `json:"without,omitzero"`
	// Container is where its extensions run, if not on this computer itself.
	Container string `json:"container,omitzero"`
}

// A RunConfig is what a recipe, a schedule or a parent has laid down for a chat.
type RunConfig struct {
	Recipe *RecipeRef `json:"recipe,omitzero"`
	// Only narrows the extensions that are switched on to those with these keys, unless it is nil.
	Only        []string `json:"only,omitzero"`
	Temperature *float64 `json:"temperature,omitzero"`
	MaxTurns    int      `json:"maxTurns,omitzero"`
	// Parent is the id of the chat of which this is a sub-task, and Schedule the id of the schedule that began it.
	Parent   string `json:"parent,omitzero"`
	Schedule string `json:"schedule,omitzero"`
	// Grantee is the id of the chat or the schedule whose grants this chat shares.
	Grantee string `json:"grantee,omitzero"`
	// Trial marks a schedule's run in which each yes is kept.
	Trial bool `json:"trial,omitzero"`
}

// GrantedTo returns the id under which the chat's grants are kept.
func (s Summary) GrantedTo() string { return cmp.Or(s.Grantee, s.ID) }

// A Shelf is where a chat stands in the list.
type Shelf string

const (
	ShelfUsual    Shelf = ""
	ShelfPinned   Shelf = "pinned"
	ShelfArchived Shelf = "archived"
)

// A State is what a chat is doing.
type State string

const (
	StateIdle    State = "idle"
	StateWorking State = "working"
	StateFailed  State = "failed"
)

// A Model names one model at one provider.
type Model struct {
	Provider string `json:"provider"`
	Name     string `json:"name"`
}

// With returns the model with the set fields of override. A name does not carry over to another provider.
func (m Model) With(override Model) Model {
	if override.Provider != "" && override.Provider != m.Provider {
		return override
	}
	return Model{Provider: m.Provider, Name: cmp.Or(override.Name, m.Name)}
}

// An OwnExtension is a stdio extension that belongs to one chat. The values of
// its variables are among the secrets.
type OwnExtension struct {
	Name    string   `json:"name"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitzero"`
	EnvKeys []string `json:"envKeys,omitzero"`
	// SHA256 is the hash of a program that the user has allowed although it lies in a doubtful place.
	SHA256 string `json:"sha256,omitzero"`
	// Entry takes the place of the other fields, for an extension of any kind. It is YAML, as in the settings.
	Entry string `json:"entry,omitzero"`
}

// A Mode says when Gander asks before it uses a tool.
type Mode string

const (
	// ModeSmart is "Ask when it matters".
	ModeSmart Mode = "smart_approve"
	// ModeApprove asks before each call that no rule or grant covers.
	ModeApprove Mode = "approve"
	// ModeAuto asks only about threats, new folders and the like.
	ModeAuto Mode = "auto"
	// ModeChat uses no tools.
	ModeChat Mode = "chat"
)

// ParseMode reads a mode in any letter case.
func ParseMode(text string) (Mode, error) {
	mode := Mode(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains([]Mode{ModeSmart, ModeApprove, ModeAuto, ModeChat}, mode) {
		return "", NewProblem("problem.unknownMode", "mode", text)
	}
	return mode, nil
}

// Apply brings the summary up to date with a new entry, and reports whether
// that changed it.
func (s *Summary) Apply(entry Entry) bool {
	switch {
	case entry.Prompt != "", entry.Resume != nil:
		s.State = StateWorking
	case entry.End != nil:
		s.State = StateIdle
		if entry.End.Reason == ReasonFailed || entry.End.Reason == ReasonInterrupted {
			s.State = StateFailed
		}
	case entry.Directive == DirectivePlan, entry.Directive == DirectiveGo:
		s.Planned = entry.Directive == DirectivePlan
		return true
	case entry.Change != nil:
		s.applyChange(*entry.Change)
		return true
	default:
		return false
	}
	s.Updated = entry.Time
	return true
}

func (s *Summary) applyChange(change SettingsChange) {
	if change.Model != nil {
		s.Model = *change.Model
	}
	if change.Mode != "" {
		s.Mode = change.Mode
	}
	if change.Folder != "" {
		s.Folder = change.Folder
	}
}

// NewID returns an id for a chat or a request, safe as a file name on any disk.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }

// NewCallID returns nine letters and digits, the one form that every provider takes.
func NewCallID() string { return rand.Text()[:callIDLength] }

const callIDLength = 9

// SubTaskID returns the id of the chat that a call starts as a sub-task.
func SubTaskID(parent, callID string) string { return strings.ToLower(callID) + parent }

// SplitSubTaskID is the reverse of [SubTaskID]. It cannot tell whether the id is a sub-task's at all.
func SplitSubTaskID(id string) (parent, callID string) {
	cut := min(len(id), callIDLength)
	return id[cut:], id[:cut]
}
