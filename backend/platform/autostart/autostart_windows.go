package autostart

import (
	"errors"

	"golang.org/x/sys/windows/registry"
)

const valueName = "Gander"

func withKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(
		registry.CURRENT_USER,
		`Software\Microsoft\Windows\CurrentVersion\Run`,
		registry.SET_VALUE,
	)
	if err != nil {
		return err
	}
	return errors.Join(use(key), key.Close())
}

func add(program string) error {
	return withKey(func(key registry.Key) error { return key.SetStringValue(valueName, `"`+program+`" `+Flag) })
}

func remove() error {
	err := withKey(func(key registry.Key) error { return key.DeleteValue(valueName) })
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}
