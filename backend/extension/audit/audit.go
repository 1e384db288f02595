// Package audit holds the former name of the audit log until its last caller has moved.
package audit

import "gander/backend/extension/provenance"

// Log is the former name of [provenance.AuditLog].
type Log = provenance.AuditLog
