// Package audit keeps the verdicts on what was about to run, one line of JSON for each.
package audit

import (
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"
)

// A log that has grown past this is set aside, in place of the one before it.
const maxBytes = 8 << 20

// A Log is the path of the file.
type Log string

type line struct {
	Time    time.Time `json:"time"`
	Check   string    `json:"check"`
	Subject string    `json:"subject"`
	Verdict string    `json:"verdict"`
	Detail  string    `json:"detail,omitzero"`
}

// Write adds a verdict. A full disk must not keep an extension from starting, so a failure is only logged.
func (l Log) Write(check, subject, verdict, detail string) {
	if err := l.add(line{time.Now(), check, subject, verdict, detail}); err != nil {
		slog.Warn("the audit log was not written", "error", err)
	}
}

func (l Log) add(entry line) error {
	path := string(l)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxBytes {
		_ = os.Rename(path, path+".1") // another process may have been quicker
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(entry), file.Close())
}
