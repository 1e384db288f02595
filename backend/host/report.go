package host

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
	"gander/backend/platform/profile"
	"gander/backend/platform/sharedfile"
)

// KeepLog sends this process's log to the profile's folder for it.
func (h *Host) KeepLog() { slog.SetDefault(h.Profile.NewLogger(h.Secrets.Redact)) }

func logEnd(summary chat.Summary, end chat.End) {
	details := []any{
		"chat",
		summary.ID,
		"provider",
		summary.Model.Provider,
		"model",
		summary.Model.Name,
		"reason",
		end.Reason,
	}
	if end.Problem != nil {
		details = append(details, "problem", end.Problem.Phrase.Key)
	}
	slog.Info("a task has ended", details...)
}

// Report writes a zip file of what helps to find a fault: the versions, the settings, the logs, the latest check and how the extensions fare.
// It holds no chat.
func (h *Host) Report(ctx context.Context, to io.Writer) error {
	// A keychain that fails is a reason for a report. The logs were cleared of keys when they were written.
	secrets, err := h.Secrets.Inventory(ctx)
	if err != nil {
		return err
	}
	scrub := h.Secrets.SeenScrubber()
	sandbox := h.Guard.Sandbox()
	files := map[string]string{"settings.yaml": h.maskedSettings()}
	about := []string{
		fmt.Sprintf(
			"Gander %s, %s, %s/%s\nSandbox: %s %s\nKeys without a keychain: %v",
			profile.Version,
			runtime.Version(),
			runtime.GOOS,
			runtime.GOARCH,
			sandbox.Kind,
			sandbox.Why,
			h.Secrets.Unprotected(),
		),
	}
	about = append(about, "Keys that cannot be read: "+strings.Join(secrets.Unreadable, ", "))
	cards, _ := h.Extensions.Installed() // the settings show why not
	for _, card := range cards {
		about = append(
			about,
			fmt.Sprintf(
				"Extension %s: on %v, %s, %d tools, %v",
				card.Key,
				card.Enabled,
				card.Health,
				len(card.Tools),
				card.Problem,
			),
		)
	}
	files["about.txt"] = strings.Join(about, "\n")
	if checked, _ := sharedfile.Read(h.Doctor.file()); len(checked) > 0 { // There may have been no check.
		files["checkup.json"] = string(checked)
	}
	kept, _ := os.ReadDir(h.Profile.LogsFolder()) // then there are none
	for _, file := range kept {
		data, readErr := sharedfile.Read(filepath.Join(h.Profile.LogsFolder(), file.Name()))
		files[file.Name()] = string(data)
		err = errors.Join(err, readErr)
	}
	home, _ := os.UserHomeDir() // then it is in no path
	archive := zip.NewWriter(to)
	for name, text := range files {
		text = scrub(text)
		if len(home) > 1 {
			text = strings.NewReplacer(home, "~", strings.ReplaceAll(home, `\`, `\\`), "~").Replace(text)
		}
		err = errors.Join(err, addTo(archive, name, strings.NewReader(text)))
	}
	return errors.Join(err, archive.Close())
}

// maskedSettings leaves out the comments, and the values that people write secrets or private things into.
func (h *Host) maskedSettings() string {
	var tree any
	raw, err := sharedfile.Read(h.Profile.SettingsFile())
	if err != nil || yaml.Unmarshal(raw, &tree) != nil {
		return "The file cannot be read."
	}
	written, _ := yaml.Marshal(masked(tree, false)) // it has just been read
	return string(written)
}

func masked(value any, hide bool) any {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			value[key] = masked(
				inner,
				hide ||
					slices.Contains(
						[]string{"env", "envs", "headers", "args", "code", "about_me", "rules"},
						strings.ToLower(key),
					),
			)
		}
		return value
	case []any:
		for i, inner := range value {
			value[i] = masked(inner, hide)
		}
		return value
	case string:
		if address, _, hasQuery := strings.Cut(value, "?"); !hide && hasQuery {
			return address + "?[hidden]"
		}
	}
	if hide {
		return "[hidden]"
	}
	return value
}
