package settings

import (
	"fmt"
	"strings"
)

// Window is the size that the window last had.
type Window struct {
	Width     int  `yaml:"width"`
	Height    int  `yaml:"height"`
	Maximised bool `yaml:"maximised,omitempty"`
}

// A Theme is the window's colour scheme.
type Theme string

const (
	ThemeSystem Theme = "system"
	ThemeLight  Theme = "light"
	ThemeDark   Theme = "dark"
)

// Valid reports whether the theme is one that Gander has.
func (t Theme) Valid() bool { return t == ThemeSystem || t == ThemeLight || t == ThemeDark }

// normaliseTheme takes an unknown theme for the system's, since that is not worth a warning.
func normaliseTheme(theme Theme) Theme {
	theme = Theme(strings.ToLower(string(theme)))
	if !theme.Valid() {
		return ThemeSystem
	}
	return theme
}

func checkTheme(theme Theme) error {
	if !theme.Valid() {
		return fmt.Errorf("there is no theme %q", theme)
	}
	return nil
}
