package goose

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/ncruces/go-sqlite3"
	_ "github.com/ncruces/go-sqlite3/embed" // SQLite as WebAssembly, which takes no memory until it is used

	"gander/backend/chat"
	"gander/backend/history/transcript"
)

const copyAttempts = 5

// Sessions is a copy of goose's database. Even to read the original, SQLite would write beside it.
type Sessions struct {
	db     *sqlite3.Conn
	folder string
}

// A Session is one of goose's chats.
type Session struct {
	transcript.Header
	// Internal marks a sub-agent's, and any other that goose does not list.
	Internal bool
}

// OpenSessions copies the database into a new folder under scratch. It fails with [fs.ErrNotExist] if there is none.
func (p Profile) OpenSessions(scratch string) (_ *Sessions, err error) {
	s := &Sessions{folder: filepath.Join(scratch, "goose-"+chat.NewID())}
	path := filepath.Join(s.folder, "sessions.db")
	if err = os.MkdirAll(s.folder, 0o700); err == nil {
		err = copyAtRest(p.Database(), path)
	}
	if err == nil {
		s.db, err = sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE)
	}
	if err == nil {
		// Then the log needs no shared memory, which not every system has.
		err = s.db.Exec("PRAGMA locking_mode = EXCLUSIVE")
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// copyAtRest takes the log along, which holds the latest chats. The two fit only if goose moved nothing from it
// meanwhile.
func copyAtRest(from, to string) error {
	for range copyAttempts {
		before, err := os.Stat(from)
		if err == nil {
			err = copyFile(from, to)
		}
		if err != nil {
			return err
		}
		if err := copyFile(from+"-wal", to+"-wal"); errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(to + "-wal") // an earlier attempt's, if any
		} else if err != nil {
			return err
		}
		if after, err := os.Stat(
			from,
		); err != nil ||
			after.ModTime().Equal(before.ModTime()) && after.Size() == before.Size() {
			return err
		}
	}
	return errors.New("goose keeps writing to it; close goose, and try again")
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = source.WriteTo(target)
	return errors.Join(err, target.Close())
}

// Close deletes the copy.
func (s *Sessions) Close() {
	_ = errors.Join(s.db.Close(), os.RemoveAll(s.folder)) // what is left goes after a day
}

// rows gives each row by the names of its columns, since those differ between goose's versions.
func (s *Sessions) rows(query string, visit func(row map[string]string), arguments ...string) error {
	statement, _, err := s.db.Prepare(query)
	if err != nil {
		return err
	}
	defer statement.Close()
	for i, argument := range arguments {
		if err := statement.BindText(i+1, argument); err != nil {
			return err
		}
	}
	for row := map[string]string{}; statement.Step(); visit(row) {
		for i := range statement.ColumnCount() {
			row[statement.ColumnName(i)] = statement.ColumnText(i)
		}
	}
	return statement.Err()
}

// All returns those that have messages, the oldest first.
func (s *Sessions) All() (all []Session, _ error) {
	err := s.rows(
		"SELECT * FROM sessions WHERE id IN (SELECT session_id FROM messages) ORDER BY created_at, id",
		func(row map[string]string) {
			var model struct {
				Name string `json:"model_name"`
			}
			_ = json.Unmarshal([]byte(row["model_config_json"]), &model) // then it goes on with the usual one
			all = append(
				all,
				Session{
					Internal: row["session_type"] == "sub_agent" || row["session_type"] == "hidden",
					Header: transcript.Header{
						App:    transcript.AppGoose,
						ID:     row["id"],
						Title:  cmp.Or(row["name"], row["description"]),
						Folder: row["working_dir"],
						Created: transcript.ParseTime(
							row["created_at"],
						),
						Updated:  transcript.ParseTime(row["updated_at"]),
						Archived: row["archived_at"] != "",
						Model:    chat.Model{Provider: ProviderID(row["provider_name"]), Name: model.Name},
					},
				},
			)
		},
	)
	return all, err
}

// Read returns a session's chat.
func (s *Sessions) Read(session Session, files transcript.Files) (transcript.Chat, error) {
	var messages []transcript.GooseMessage
	if err := s.rows(
		"SELECT * FROM messages WHERE session_id = ? ORDER BY created_timestamp, id",
		func(row map[string]string) {
			created, _ := strconv.ParseInt(row["created_timestamp"], 10, 64) // then it has the time of the one before
			messages = append(messages, transcript.GooseMessage{
				Role:     row["role"],
				Created:  created,
				Content:  json.RawMessage(row["content_json"]),
				Metadata: json.RawMessage(row["metadata_json"]),
			})
		},
		session.ID,
	); err != nil {
		return transcript.Chat{}, err
	}
	return transcript.FromGoose(session.Header, messages, files)
}
