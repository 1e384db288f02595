package api

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/client/update"
	"gander/backend/host"
	"gander/backend/model/modelservice"
	"gander/backend/platform/desktop"
	"gander/backend/platform/invisible"
	"gander/backend/platform/locale"
	"gander/backend/platform/network"
	"gander/backend/platform/profile"
	"gander/backend/platform/settings"
)

// Preferences reads and writes the settings.
type Preferences struct{ host *host.Host }

// Prefs is the settings as the interface needs them.
type Prefs struct {
	// Model is the default for new chats; it is unset before the first run is done.
	Model     chat.Model             `json:"model"`
	Mode      chat.Mode              `json:"mode"`
	Theme     settings.Theme         `json:"theme"`
	Network   settings.Network       `json:"network"`
	Services  []modelservice.Service `json:"services"`
	CompactAt float64                `json:"compactAt"`
	Digests   bool                   `json:"digests"`
	Limits    settings.Limits        `json:"limits"`
	// Language is the one that is spoken, and ChosenLanguage is empty while that is the system's.
	Language       string          `json:"language"`
	ChosenLanguage string          `json:"chosenLanguage"`
	TextSize       int             `json:"textSize"`
	AboutMe        string          `json:"aboutMe"`
	Search         settings.Search `json:"search"`
	// Relays is empty until the user has set sharing up.
	Relays []string `json:"relays"`
	// Interpreter is unset while Gander picks one.
	Interpreter chat.Model `json:"interpreter"`
	// The environment overrules the settings for a model or mode that is pinned.
	ModelPinned bool `json:"modelPinned"`
	ModePinned  bool `json:"modePinned"`
	// Problems lists what is wrong with the settings file.
	Problems []chat.Problem `json:"problems"`
	// Unprotected is set while secrets are kept without the keychain.
	Unprotected    bool   `json:"unprotected"`
	KeychainNotice bool   `json:"keychainNotice"` // the user has yet to be told so
	Version        string `json:"version"`
	// WaitingKeys names those that are only in memory, until the keychain answers.
	WaitingKeys []string `json:"waitingKeys"`
	// CanUpdate is set if the build knows where its releases are.
	CanUpdate    bool `json:"canUpdate"`
	WatchUpdates bool `json:"watchUpdates"`
}

// Get never fails: with an unreadable file it returns the defaults, and says so in Problems.
func (p Preferences) Get() Prefs {
	current, _ := p.host.Settings.Read() // Defaults reports the error
	model, mode, err := p.host.Defaults()
	prefs := Prefs{
		Model:     model,
		Mode:      mode,
		Theme:     current.Theme,
		CompactAt: current.CompactAt,
		Network:   network.WithoutPassword(current.Network),
		Language: locale.Resolve(
			current.Language,
		),
		ChosenLanguage: current.Language,
		TextSize:       current.TextSize,
		AboutMe:        current.AboutMe,
		Search:         current.Search,
		Relays:         current.Relays,
		Digests:        current.SummariseCalls,
		Limits:         current.Limits,
		Interpreter:    current.Interpreter,
		Services:       p.host.Models.Services(),
		Unprotected:    p.host.Secrets.Unprotected(),
		Version:        profile.Version,
		CanUpdate:      update.Address() != "",
		WatchUpdates:   current.CheckUpdates,
	}
	pinnedModel, pinnedMode, _ := host.Overrides() // Defaults reports the error
	prefs.ModelPinned = pinnedModel != chat.Model{}
	prefs.ModePinned = pinnedMode != ""
	prefs.KeychainNotice = prefs.Unprotected && !current.KeychainNoticeSeen
	prefs.WaitingKeys = p.host.Secrets.Waiting()
	faults := slices.Clone(current.Faults)
	if err != nil {
		faults = append(faults, chat.AsProblem(err))
	}
	for _, fault := range faults {
		prefs.Problems = append(prefs.Problems, *fault)
	}
	return prefs
}

// SetModel sets the model of new chats.
func (p Preferences) SetModel(model chat.Model) error {
	if err := p.host.Models.Remember(model); err != nil {
		return err
	}
	return p.host.Settings.Apply(settings.ModelProviderKey.Set(model.Provider), settings.ModelNameKey.Set(model.Name))
}

// SetMode sets the mode of new chats.
func (p Preferences) SetMode(mode chat.Mode) error {
	mode, err := chat.ParseMode(string(mode))
	if err != nil {
		return err
	}
	return p.host.Settings.Apply(settings.ModeKey.Set(mode))
}

// SetTheme sets the colour scheme.
func (p Preferences) SetTheme(theme settings.Theme) error {
	if !theme.Valid() {
		return fmt.Errorf("there is no theme %q", theme)
	}
	return p.host.Settings.Apply(settings.ThemeKey.Set(theme))
}

// SetLanguage sets the language. An empty one is the system's.
func (p Preferences) SetLanguage(language string) error {
	locale.Speak(language)
	return p.host.Settings.Apply(settings.LanguageKey.Set(language))
}

// SetTextSize sets the size of all text, in percent.
func (p Preferences) SetTextSize(percent int) error {
	return p.host.Settings.Apply(settings.TextSizeKey.Set(percent))
}

// SetAboutMe sets what every chat is told of the user.
func (p Preferences) SetAboutMe(text string) error {
	const maxBytes = 16_000
	if len(text) > maxBytes {
		return chat.NewProblem("problem.noteLength", "most", strconv.Itoa(maxBytes))
	}
	return p.host.Settings.Apply(settings.AboutMeKey.Set(invisible.Reveal(strings.TrimSpace(text))))
}

// SetSearch tries a search service, and saves it if it works.
func (p Preferences) SetSearch(ctx context.Context, search settings.Search, key string) error {
	return p.host.Searcher.Choose(ctx, search, key)
}

// SetCompactAt sets the share of a window at which chats are summarised.
func (p Preferences) SetCompactAt(share float64) error {
	if share < 0 || share > 1 {
		return fmt.Errorf("%v is not between 0 and 1", share)
	}
	return p.host.Settings.Apply(settings.CompactAtKey.Set(share))
}

// SetDigests says whether the results of older calls are summarised.
func (p Preferences) SetDigests(on bool) error {
	return p.host.Settings.Apply(settings.SummariseCallsKey.Set(on))
}

// SetInterpreter sets the model that reads garbled calls. An unset one leaves the choice to Gander.
func (p Preferences) SetInterpreter(model chat.Model) error {
	if model == (chat.Model{}) {
		return p.host.Settings.Apply(settings.InterpreterKey.Unset())
	}
	return p.host.Settings.Apply(settings.InterpreterKey.Set(model))
}

// SetNetwork overrides the proxy and certificates. Extensions that are running restart, to inherit them.
func (p Preferences) SetNetwork(ctx context.Context, override settings.Network) error {
	if err := p.host.Network.SetOverride(ctx, override); err != nil {
		return err
	}
	p.host.Extensions.Refresh()
	return nil
}

// DismissKeychainNotice records that the user has read that there is no keychain.
func (p Preferences) DismissKeychainNotice() error {
	return p.host.Settings.Apply(settings.KeychainNoticeSeenKey.Set(true))
}

// SaveWaitingKeys writes the keys that wait for the keychain, without it if unencrypted is set.
func (p Preferences) SaveWaitingKeys(ctx context.Context, unencrypted bool) error {
	return p.host.SaveWaitingKeys(ctx, unencrypted)
}

// OpenFile shows the settings file in a text editor.
func (p Preferences) OpenFile() error {
	// On a fresh profile this makes the file. One that is broken is opened as it is.
	_ = p.host.Settings.Apply()
	return desktop.OpenFile(p.host.Settings.Path())
}
