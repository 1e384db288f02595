package api

import (
	"context"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/host/session"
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

// Prefs is the settings as the interface needs them. A field that shows a setting has that setting's name.
type Prefs struct {
	// Model is the default for new chats; it is unset before the first run is done.
	Model          chat.Model       `json:"model"`
	Mode           chat.Mode        `json:"mode"`
	Theme          settings.Theme   `json:"theme"`
	Network        settings.Network `json:"network"`
	CompactAt      float64          `json:"compactAt"`
	SummariseCalls bool             `json:"summariseCalls"`
	Limits         settings.Limits  `json:"limits"`
	TextSize       int              `json:"textSize"`
	AboutMe        string           `json:"aboutMe"`
	Search         settings.Search  `json:"search"`
	CheckUpdates   bool             `json:"checkUpdates"`
	// Language is the one that is spoken, and ChosenLanguage is empty while that is the system's.
	Language       string `json:"language"`
	ChosenLanguage string `json:"chosenLanguage"`
	// Relays is empty until the user has set sharing up.
	Relays []string `json:"relays"`
	// Interpreter is unset while Gander picks one.
	Interpreter chat.Model `json:"interpreter"`

	// Problems lists what is wrong with the settings file.
	Problems []chat.Problem         `json:"problems"`
	Services []modelservice.Service `json:"services"`
	// The environment overrules the settings for a model or mode that is pinned.
	ModelPinned bool `json:"modelPinned"`
	ModePinned  bool `json:"modePinned"`
	// Unprotected is set while secrets are kept without the keychain, and KeychainNotice until the user has been told.
	Unprotected    bool `json:"unprotected"`
	KeychainNotice bool `json:"keychainNotice"`
	// WaitingKeys names the keys that are only in memory, until the keychain answers.
	WaitingKeys []string `json:"waitingKeys"`
	Version     string   `json:"version"`
	// CanUpdate is set if the build knows where its releases are.
	CanUpdate bool `json:"canUpdate"`
}

// prefsOf fills in the fields that come from the settings file alone.
func prefsOf(current settings.Settings) Prefs {
	prefs := Prefs{
		Model:          current.Model,
		Mode:           current.Mode,
		Theme:          current.Theme,
		Network:        network.WithoutPassword(current.Network),
		CompactAt:      current.CompactAt,
		SummariseCalls: current.SummariseCalls,
		Limits:         current.Limits,
		TextSize:       current.TextSize,
		AboutMe:        current.AboutMe,
		Search:         current.Search,
		CheckUpdates:   current.CheckUpdates,
		Language:       locale.Resolve(current.Language),
		ChosenLanguage: current.Language,
		Relays:         current.Relays,
		Interpreter:    current.Interpreter,
	}
	for _, fault := range current.Faults {
		prefs.Problems = append(prefs.Problems, *fault)
	}
	return prefs
}

// Get never fails: with an unreadable file it returns the defaults, and says so in Problems.
func (p Preferences) Get() Prefs {
	// Defaults, below, reports the errors of both these calls.
	current, _ := p.host.Settings.Read()
	pinnedModel, pinnedMode, _ := session.Overrides()

	prefs := prefsOf(current)
	var err error
	prefs.Model, prefs.Mode, err = p.host.Defaults.Get()
	if err != nil {
		prefs.Problems = append(prefs.Problems, *chat.AsProblem(err))
	}
	prefs.Services = p.host.Models.Services()
	prefs.ModelPinned = pinnedModel != chat.Model{}
	prefs.ModePinned = pinnedMode != ""
	prefs.Unprotected = p.host.Secrets.Unprotected()
	prefs.KeychainNotice = prefs.Unprotected && !current.KeychainNoticeSeen
	prefs.WaitingKeys = p.host.Secrets.Waiting()
	prefs.Version = profile.Version
	prefs.CanUpdate = releasesURL() != ""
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
	return p.host.Settings.Apply(settings.CompactAtKey.Set(share))
}

// SetSummariseCalls says whether the results of older calls are summarised.
func (p Preferences) SetSummariseCalls(on bool) error {
	return p.host.Settings.Apply(settings.SummariseCallsKey.Set(on))
}

// SetInterpreter sets the model that reads garbled calls. An unset one leaves the choice to Gander.
func (p Preferences) SetInterpreter(model chat.Model) error {
	return p.host.Settings.Apply(settings.InterpreterKey.SetOrUnset(model))
}

// SetCheckUpdates says whether the window looks for a newer release each day.
func (p Preferences) SetCheckUpdates(on bool) error {
	return p.host.Settings.Apply(settings.CheckUpdatesKey.Set(on))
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
	return p.host.Keys.SaveWaiting(ctx, unencrypted)
}

// OpenFile shows the settings file in a text editor.
func (p Preferences) OpenFile() error {
	// On a fresh profile this makes the file. One that is broken is opened as it is.
	_ = p.host.Settings.Apply()
	return desktop.OpenFile(p.host.Settings.Path())
}
