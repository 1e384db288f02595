package store

import (
	"fmt"

	"go.etcd.io/bbolt"

	"gander/backend/chat"
)

// A migration takes a chat's file from one format to the next.
type migration func(tx *bbolt.Tx) error

// migrations returns the steps from format 1 on, so the current format is one
// more than their number. A released step is never changed or removed.
func migrations() []migration { return nil }

// migrate copies an older file aside, and then upgrades it in one transaction.
func migrate(db *bbolt.DB, steps []migration) error {
	var format int
	if err := db.View(func(tx *bbolt.Tx) error { return getMeta(tx, formatKey, &format) }); err != nil {
		return err
	}
	current := len(steps) + 1
	switch {
	case format == current:
		return nil
	case format > current:
		return chat.NewProblem("problem.chatTooNew")
	case format < 1:
		return fmt.Errorf("there is no format %d", format)
	}

	backup := fmt.Sprintf("%s.format%d", db.Path(), format)
	if err := db.View(func(tx *bbolt.Tx) error { return tx.CopyFile(backup, 0o600) }); err != nil {
		return unwritable(err)
	}
	return db.Update(func(tx *bbolt.Tx) error {
		for i, step := range steps[format-1:] {
			if err := step(tx); err != nil {
				return fmt.Errorf("upgrade from format %d: %w", format+i, err)
			}
		}
		return putMeta(tx, formatKey, current)
	})
}
