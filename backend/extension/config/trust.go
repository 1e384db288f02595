package config

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"gander/backend/extension/provenance"
	"gander/backend/platform/settings"
)

// Suspect returns why a program needs the user's yes before it runs, or "".
// It spares Gander itself, and what Gander has installed with the user's yes.
func (s *Store) Suspect(ctx context.Context, program string) provenance.Suspicion {
	// If Gander's own path is unknown, Gander is judged like any other program.
	self, _ := os.Executable()
	inside, err := filepath.Rel(s.Folder, program)
	isInstalled := err == nil && filepath.IsLocal(inside)
	if program == self || isInstalled {
		return ""
	}
	return provenance.Suspect(ctx, program)
}

// Allow saves the user's yes to the program that an extension was refused for.
// It covers only the file with this checksum.
func (s *Store) Allow(key, sha256 string) error {
	e, err := s.Get(key)
	if err != nil {
		return err
	}
	s.Audit.Write("place", cmp.Or(e.Cmd, key), "allowed by the user", sha256)
	return s.Settings.Apply(settings.ExtensionKey(key).SHA256().Set(sha256))
}
