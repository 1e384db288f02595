package provenance

import (
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"
)

// A log that has grown past this is set aside, in place of the one before it.
const maxAuditBytes = 8 << 20

// An AuditLog is the path of a file that keeps the verdicts on what was about to run, as one line of JSON each.
type AuditLog string

type auditLine struct {
	Time    time.Time `json:"time"`
	Check   string    `json:"check"`
	Subject string    `json:"subject"`
	Verdict string    `json:"verdict"`
	Detail  string    `json:"detail,omitzero"`
}

// Write adds a verdict. A full disk must not keep an extension from starting, so a failure is only logged.
func (l AuditLog) Write(check, subject, verdict, detail string) {
	line := auditLine{Time: time.Now(), Check: check, Subject: subject, Verdict: verdict, Detail: detail}
	if err := l.add(line); err != nil {
		slog.Warn("the audit log was not written", "error", err)
	}
}

func (l AuditLog) add(entry auditLine) error {
	path := string(l)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxAuditBytes {
		// Another process may have renamed it first. If not, the log only grows until the next try.
		_ = os.Rename(path, path+".1")
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(entry), file.Close())
}
