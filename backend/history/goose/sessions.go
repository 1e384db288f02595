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
	// This is SQLite as WebAssembly, which takes no memory until it is used.
	_ "github.com/ncruces/go-sqlite3/embed"

	"gander/backend/chat"
	"gander/backend/history/transcript"
	"gander/backend/platform/disk"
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
	err = os.MkdirAll(s.folder, 0o700)
	if err == nil {
		err = copyAtRest(p.Database(), path)
	}
	if err == nil {
		s.db, err = sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE)
	}
	if err == nil {
		// With an exclusive lock the log needs no shared memory, which not every system has.
		err = s.db.Exec("PRAGMA locking_mode = EXCLUSIVE")
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// copyAtRest copies a database with its write-ahead log, which holds the latest chats. It tries again if goose wrote to
// the database meanwhile, since the two would not fit together.
func copyAtRest(from, to string) error {
	for range copyAttempts {
		before, err := os.Stat(from)
		if err == nil {
			err = disk.Copy(from, to)
		}
		if err != nil {
			return err
		}
		if err := disk.Copy(from+"-wal", to+"-wal"); errors.Is(err, fs.ErrNotExist) {
			// An earlier attempt may have copied a log. Usually there is none to remove.
			_ = os.Remove(to + "-wal")
		} else if err != nil {
			return err
		}
		after, err := os.Stat(from)
		if err != nil || after.ModTime().Equal(before.ModTime()) && after.Size() == before.Size() {
			return err
		}
	}
	return errors.New("goose keeps writing to it; close goose, and try again")
}

// Close deletes the copy.
func (s *Sessions) Close() {
	// A copy that cannot be deleted now is cleared away after a day.
	_ = errors.Join(s.db.Close(), os.RemoveAll(s.folder))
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
	row := map[string]string{}
	for statement.Step() {
		for i := range statement.ColumnCount() {
			row[statement.ColumnName(i)] = statement.ColumnText(i)
		}
		visit(row)
	}
	return statement.Err()
}

// All returns the sessions that have messages, the oldest first.
func (s *Sessions) All() (all []Session, _ error) {
	const query = "SELECT * FROM sessions WHERE id IN (SELECT session_id FROM messages) ORDER BY created_at, id"
	err := s.rows(query, func(row map[string]string) { all = append(all, sessionFrom(row)) })
	return all, err
}

func sessionFrom(row map[string]string) Session {
	var model struct {
		Name string `json:"model_name"`
	}
	// A chat whose model cannot be read goes on with the usual one.
	_ = json.Unmarshal([]byte(row["model_config_json"]), &model)
	return Session{
		Internal: row["session_type"] == "sub_agent" || row["session_type"] == "hidden",
		Header: transcript.Header{
			App:      transcript.AppGoose,
			ID:       row["id"],
			Title:    cmp.Or(row["name"], row["description"]),
			Folder:   row["working_dir"],
			Created:  transcript.ParseTime(row["created_at"]),
			Updated:  transcript.ParseTime(row["updated_at"]),
			Archived: row["archived_at"] != "",
			Model:    chat.Model{Provider: ProviderID(row["provider_name"]), Name: model.Name},
		},
	}
}

// Read returns a session's chat.
func (s *Sessions) Read(session Session, files transcript.Files) (transcript.Chat, error) {
	const query = "SELECT * FROM messages WHERE session_id = ? ORDER BY created_timestamp, id"
	var messages []transcript.GooseMessage
	add := func(row map[string]string) {
		// A message whose time cannot be read gets that of the one before.
		created, _ := strconv.ParseInt(row["created_timestamp"], 10, 64)
		messages = append(messages, transcript.GooseMessage{
			Role:     row["role"],
			Created:  created,
			Content:  json.RawMessage(row["content_json"]),
			Metadata: json.RawMessage(row["metadata_json"]),
		})
	}
	if err := s.rows(query, add, session.ID); err != nil {
		return transcript.Chat{}, err
	}
	return transcript.FromGoose(session.Header, messages, files)
}
