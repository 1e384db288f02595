// Package report writes the problem report: a zip file of what helps to find a fault, with no chat and no secret.
package report

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"gander/backend/extension/config"
	"gander/backend/host/doctor"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
	"gander/backend/platform/sharedfile"
	"gander/backend/safety/sandbox"
)

// A Writer writes problem reports.
type Writer struct {
	Profile         profile.Profile
	Secrets         *secret.Store
	ExtensionConfig *config.Store
	Sandbox         func() sandbox.Sandbox
}

// Write writes the versions, the settings, the logs, the latest check-up and how the extensions fare.
func (w Writer) Write(ctx context.Context, to io.Writer) error {
	// A keychain that fails is a reason for a report, so keys that cannot be read do not stop it.
	// The logs were cleared of keys when they were written.
	secrets, err := w.Secrets.Inventory(ctx)
	if err != nil {
		return err
	}
	scrub := w.Secrets.SeenScrubber()
	files := map[string]string{
		"settings.yaml": maskedSettings(w.Profile.SettingsFile()),
		"about.txt":     w.about(secrets.Unreadable),
	}
	// There may have been no check-up.
	if checked, _ := sharedfile.Read(doctor.ResultFile(w.Profile)); len(checked) > 0 {
		files["checkup.json"] = string(checked)
	}
	// There is no folder until something has been logged.
	logs, _ := os.ReadDir(w.Profile.LogsFolder())
	var errs []error
	for _, file := range logs {
		data, err := sharedfile.Read(filepath.Join(w.Profile.LogsFolder(), file.Name()))
		files[file.Name()] = string(data)
		errs = append(errs, err)
	}
	archive := zip.NewWriter(to)
	for name, text := range files {
		entry, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(entry, withoutHome(scrub(text)))
		}
		errs = append(errs, err)
	}
	errs = append(errs, archive.Close())
	return errors.Join(errs...)
}

func (w Writer) about(unreadableKeys []string) string {
	box := w.Sandbox()
	lines := []string{
		fmt.Sprintf("Gander %s, %s, %s/%s", profile.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH),
		fmt.Sprintf("Sandbox: %s %s", box.Kind, box.Why),
		fmt.Sprintf("Keys without a keychain: %v", w.Secrets.Unprotected()),
		"Keys that cannot be read: " + strings.Join(unreadableKeys, ", "),
	}
	// If the extensions cannot be listed, the settings in the report show why.
	entries, _ := w.ExtensionConfig.All()
	for _, entry := range entries {
		line := fmt.Sprintf("Extension %s: on %v", entry.Key, entry.Enabled)
		if entry.Fault != nil {
			line += ", " + entry.Fault.Error()
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// withoutHome hides the home folder, which may hold the user's name, also as JSON spells it on Windows.
func withoutHome(text string) string {
	home, err := os.UserHomeDir()
	if err != nil || len(home) <= 1 {
		return text
	}
	return strings.NewReplacer(home, "~", strings.ReplaceAll(home, `\`, `\\`), "~").Replace(text)
}
