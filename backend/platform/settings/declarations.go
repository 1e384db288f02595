package settings

import (
	"cmp"
	"fmt"
	"strings"

	"gander/backend/chat"
)

// Each setting is declared here, once. The comment on its field in [Settings] says what it means.
// To add a setting, add that field and a declaration; the tests then name whatever else is missing.

// The keys of the settings that concern models.
var (
	ModelProviderKey = declare(setting[string]{
		name:      "provider",
		field:     func(s *Settings) *string { return &s.Model.Provider },
		normalise: strings.ToLower,
	})
	ModelNameKey = declare(setting[string]{
		name:  "model",
		field: func(s *Settings) *string { return &s.Model.Name },
	})
	InterpreterKey = declare(setting[chat.Model]{
		name:  "interpreter",
		field: func(s *Settings) *chat.Model { return &s.Interpreter },
	})
	PricesURLKey = declare(setting[string]{
		name:  "prices_url",
		field: func(s *Settings) *string { return &s.PricesURL },
	})
	CompactAtKey = declare(setting[float64]{
		name:         "compact_at",
		field:        func(s *Settings) *float64 { return &s.CompactAt },
		defaultValue: 0.8,
		check:        checkShare,
	})
	SummariseCallsKey = declare(setting[bool]{
		name:         "summarise_calls",
		field:        func(s *Settings) *bool { return &s.SummariseCalls },
		defaultValue: true,
	})
	LimitsKey = declare(setting[Limits]{
		name:         "limits",
		field:        func(s *Settings) *Limits { return &s.Limits },
		defaultValue: Limits{Task: 5, Month: 50, Tokens: 10_000_000},
		check:        checkLimits,
	})
	providersKey = declareSection(section[Provider]{
		name:      "providers",
		field:     func(s *Settings) *map[string]Provider { return &s.Providers },
		readEntry: (*Settings).readProvider,
	})
)

// The keys of the settings that say what a chat may do, and what it is given.
var (
	ModeKey = declare(setting[chat.Mode]{
		name:         "mode",
		field:        func(s *Settings) *chat.Mode { return &s.Mode },
		defaultValue: chat.ModeSmart,
		normalise:    normaliseMode,
		check:        checkMode,
	})
	SafetyKey = declare(setting[Safety]{
		name:       "safety",
		field:      func(s *Settings) *Safety { return &s.Safety },
		holdsRules: true,
	})
	permissionsKey = declareSection(section[Rule]{
		name:       "permissions",
		field:      func(s *Settings) *map[string]Rule { return &s.Permissions },
		readEntry:  (*Settings).readPermission,
		holdsRules: true,
	})
	extensionsKey = declareSection(section[Extension]{
		name:      "extensions",
		field:     func(s *Settings) *map[string]Extension { return &s.Extensions },
		readEntry: (*Settings).readExtension,
	})
	AboutMeKey = declare(setting[string]{
		name:  "about_me",
		field: func(s *Settings) *string { return &s.AboutMe },
	})
	HintFilesKey = declare(setting[[]string]{
		name:  "hint_files",
		field: func(s *Settings) *[]string { return &s.HintFiles },
	})
	SkillsOffKey = declare(setting[[]string]{
		name:  "skills_off",
		field: func(s *Settings) *[]string { return &s.SkillsOff },
	})
	CommandsKey = declare(setting[[]Command]{
		name:  "slash_commands",
		field: func(s *Settings) *[]Command { return &s.Commands },
	})
)

// The keys of the settings that concern the network and outside services.
var (
	NetworkKey = declare(setting[Network]{
		name:  "network",
		field: func(s *Settings) *Network { return &s.Network },
	})
	SearchKey = declare(setting[Search]{
		name:      "search",
		field:     func(s *Settings) *Search { return &s.Search },
		normalise: normaliseSearch,
	})
	TracingKey = declare(setting[Tracing]{
		name:  "tracing",
		field: func(s *Settings) *Tracing { return &s.Tracing },
	})
	RelaysKey = declare(setting[[]string]{
		name:  "nostr_relays",
		field: func(s *Settings) *[]string { return &s.Relays },
	})
	CheckUpdatesKey = declare(setting[bool]{
		name:  "check_updates",
		field: func(s *Settings) *bool { return &s.CheckUpdates },
	})
)

// The keys of the settings that concern the window.
var (
	ThemeKey = declare(setting[Theme]{
		name:         "theme",
		field:        func(s *Settings) *Theme { return &s.Theme },
		defaultValue: ThemeSystem,
		normalise:    normaliseTheme,
		check:        checkTheme,
	})
	LanguageKey = declare(setting[string]{
		name:      "language",
		field:     func(s *Settings) *string { return &s.Language },
		normalise: strings.ToLower,
	})
	TextSizeKey = declare(setting[int]{
		name:         "text_size",
		field:        func(s *Settings) *int { return &s.TextSize },
		defaultValue: 100,
		normalise:    func(percent int) int { return min(max(cmp.Or(percent, 100), 75), 200) },
	})
	BackgroundKey = declare(setting[bool]{
		name:  "background",
		field: func(s *Settings) *bool { return &s.Background },
	})
	WindowKey = declare(setting[Window]{
		name:  "window",
		field: func(s *Settings) *Window { return &s.Window },
	})
	KeychainNoticeSeenKey = declare(setting[bool]{
		name:  "keychain_notice_seen",
		field: func(s *Settings) *bool { return &s.KeychainNoticeSeen },
	})
)

// These keys write one field of a setting, and leave its other fields and their comments alone.
var (
	ProxyKey           = fieldKey(NetworkKey, func(n *Network) *string { return &n.Proxy })
	CertificatesKey    = fieldKey(NetworkKey, func(n *Network) *string { return &n.Certificates })
	WindowWidthKey     = fieldKey(WindowKey, func(w *Window) *int { return &w.Width })
	WindowHeightKey    = fieldKey(WindowKey, func(w *Window) *int { return &w.Height })
	WindowMaximisedKey = fieldKey(WindowKey, func(w *Window) *bool { return &w.Maximised })
)

func checkShare(share float64) error {
	if share >= 0 && share <= 1 {
		return nil
	}
	return fmt.Errorf("%v is not between 0 and 1", share)
}

// normaliseMode leaves an unknown mode as it is, for checkMode to report.
func normaliseMode(mode chat.Mode) chat.Mode {
	if parsed, err := chat.ParseMode(string(mode)); err == nil {
		return parsed
	}
	return cmp.Or(mode, chat.ModeSmart)
}

func checkMode(mode chat.Mode) error {
	_, err := chat.ParseMode(string(mode))
	return err
}
