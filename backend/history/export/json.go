package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"gander/backend/chat"
	"gander/backend/platform/invisible"
	"gander/backend/platform/text"
)

const (
	kind    = "gander-chat"
	version = 1
	// MaxBytes is the largest file that is read.
	MaxBytes = 512 << 20
)

// A Copy is a chat as it travels. It has nothing that could run a program or name a folder to work in.
type Copy struct {
	Kind    string            `json:"kind"`
	Version int               `json:"version"`
	Title   string            `json:"title"`
	Created time.Time         `json:"created"`
	Entries []chat.Entry      `json:"entries"`
	Files   map[string][]byte `json:"files,omitzero"`
}

func encode(view chat.View, files fs.FS, clean Cleaner) ([]byte, error) {
	whole := Copy{
		Kind:    kind,
		Version: version,
		Title:   view.Summary.Title,
		Created: view.Summary.Created,
		Entries: chat.CopyForNewChat(view.Entries),
		Files:   map[string][]byte{},
	}
	for _, name := range Referred(whole.Entries, files) {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		if data, ok := clean(name, data); ok {
			whole.Files[name] = data
		}
	}
	return json.MarshalIndent(whole, "", " ")
}

// Referred returns the names of those of a chat's files that some entries refer to.
func Referred(entries []chat.Entry, files fs.FS) (names []string) {
	// A long result names its file only in its text.
	// The entries have been stored as JSON, so this cannot fail.
	history, _ := json.Marshal(entries)
	for _, entry := range entries {
		if entry.Result != nil && entry.Result.App != nil {
			history = append(history, chat.AppFile(entry.Result.CallID)...)
		}
	}
	// Most chats have no folder of files, and one that cannot be listed has none to give.
	kept, _ := fs.ReadDir(files, ".")
	for _, file := range kept {
		// Text can always be written as JSON.
		quoted, _ := json.Marshal(file.Name())
		if bytes.Contains(history, quoted[1:len(quoted)-1]) {
			names = append(names, file.Name())
		}
	}
	return names
}

// Read takes a file from anyone, and returns a chat that is safe to go on with.
func Read(name string, data []byte) (Copy, error) {
	var whole Copy
	file, err := text.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(file.Text), &whole)
	}
	if err == nil {
		whole.Title = invisible.Reveal(whole.Title)
		whole.Entries, err = Disarmed(whole.Entries)
	}
	switch {
	case whole.Kind == kind && whole.Version > version:
		return Copy{}, chat.NewProblem("problem.chatTooNew")
	case err != nil || whole.Kind != kind || len(whole.Entries) == 0:
		_, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
		if err == nil || isMistyped && whole.Kind != kind {
			err = errors.New("it is JSON of another kind")
		}
		return Copy{}, chat.NewProblem("problem.notAChat", "name", name).Because(err)
	}
	for name := range whole.Files {
		if !filepath.IsLocal(name) || filepath.Base(name) != name {
			return Copy{}, chat.NewProblem("problem.notAChat", "name", name).
				Because(errors.New("a file in it has a path for a name"))
		}
	}
	return whole, nil
}

// Disarmed makes a history from anyone safe to go on with. It overwrites the entries that it is given.
func Disarmed(entries []chat.Entry) ([]chat.Entry, error) {
	ids := map[string]string{}
	for i := range entries {
		// Written anew, an invisible character stands as itself, and not as an escape. That holds for a call's
		// arguments too.
		spelt, err := json.Marshal(entries[i])
		if err == nil {
			err = (*jsontext.Value)(&spelt).Format(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		}
		entries[i] = chat.Entry{}
		if err == nil {
			err = json.Unmarshal([]byte(invisible.Reveal(string(spelt))), &entries[i])
		}
		if err != nil {
			return nil, err
		}
		entries[i].Seq = i + 1
		disarm(&entries[i], ids)
	}
	return chat.CopyForNewChat(entries), nil
}

// disarm removes what only the Gander that wrote an entry could vouch for. ids maps the calls' old ids to their new
// ones.
func disarm(entry *chat.Entry, ids map[string]string) {
	entry.AppCall = nil
	entry.Notice = nil
	entry.Change = nil
	entry.Hint = nil
	entry.Check = nil
	// A SetAside would keep parts from the model with no word to the user.
	entry.SetAside = nil
	if entry.Result != nil {
		result := entry.Result
		result.Skill = ""
		result.CallID = ids[result.CallID]
		result.App = nil
		result.Private = true
		result.Untrusted = true
	}
	if entry.Reply == nil {
		return
	}
	entry.Reply.Replay = nil
	entry.Reply.Usage = chat.Usage{}
	for i := range entry.Reply.Calls {
		call := &entry.Reply.Calls[i]
		ids[call.ID] = chat.NewCallID()
		call.ID = ids[call.ID]
		call.Replay = nil
		if !bytes.HasPrefix(call.Arguments, []byte("{")) {
			call.Arguments = []byte("{}")
		}
		call.Action.Verb = cmp.Or(call.Action.Verb, chat.VerbUse)
	}
}
