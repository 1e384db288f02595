package store

import (
	"encoding/json"
	"path/filepath"

	"go.etcd.io/bbolt"

	"gander/backend/chat"
)

// ReadRecent returns the summary and the [chat.Recent] of a chat that nobody has open, without reading the rest.
// It reports false if anything at all is amiss, which [Store.Open] then mends or explains.
func (s *Store) ReadRecent(id string, turns int) (view chat.View, ok bool) {
	folder, err := s.folder("chats", id)
	if err != nil {
		return view, false
	}
	db, err := openDB(filepath.Join(folder, "chat.db"), toRead)
	if err != nil {
		return view, false
	}
	defer db.Close()
	err = catchDamage(func() error {
		return db.View(func(tx *bbolt.Tx) error {
			var format int
			if err := getMeta(tx, formatKey, &format); err != nil || format != len(migrations())+1 {
				return errDamaged
			}
			if err := getMeta(tx, summaryKey, &view.Summary); err != nil {
				return err
			}
			var err error
			view.Entries = chat.Recent(view.Summary, turns, func(yield func(chat.Entry) bool) {
				cursor := tx.Bucket([]byte(entriesBucket)).Cursor()
				for key, value := cursor.Last(); key != nil; key, value = cursor.Prev() {
					var entry chat.Entry
					err = json.Unmarshal(value, &entry)
					if err != nil || !yield(entry) {
						return
					}
				}
			})
			return err
		})
	})
	return view, err == nil && view.Summary.State != chat.StateWorking && chat.OpenAppCalls(view.Entries) == nil
}
