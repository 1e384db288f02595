package session

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/history/export"
	"gander/backend/history/store"
	"gander/backend/host/userfile"
	"gander/backend/office/docread"
	"gander/backend/office/reading"
	"gander/backend/platform/locale"
	"gander/backend/platform/secret"
	"gander/backend/platform/text"
)

// filesMark stands in an export for the folder of a chat's own files, which is another on each computer.
const filesMark = "<chat-files>"

// A Copier makes copies of chats: as new chats, as files, and from such files.
type Copier struct {
	Chats    *Chats
	Defaults Defaults
	Secrets  *secret.Store
}

// Branch makes a new chat of all that came before one of the user's messages, or of all if seq is 0.
// The new chat works in the same folder, as that is now.
func (c Copier) Branch(id string, seq int) (chat.Summary, error) {
	s, err := c.Chats.Hold(id)
	if err != nil {
		return chat.Summary{}, err
	}
	defer s.Release()
	view := s.View()
	entries := view.Entries
	title := chat.NewPhrase("dialog.copyTitle", "title", view.Summary.Title)
	if seq != 0 {
		if seq < 0 || seq > len(entries) || entries[seq-1].Prompt == "" {
			return chat.Summary{}, ErrNoMessage
		}
		entries = entries[:seq-1]
		title = chat.NewPhrase("dialog.branchTitle", "title", view.Summary.Title)
	}
	entries = chat.CopyForNewChat(entries)
	from := s.Attachments()
	branch := branchSummary(view.Summary, locale.Text(title))
	return c.Chats.CreateIdle(branch, func(to store.Attachments) ([]chat.Entry, error) {
		for _, name := range export.Referred(entries, s.Files()) {
			if err := userfile.CopyNew(filepath.Join(from, name), filepath.Join(string(to), name)); err != nil {
				return nil, err
			}
		}
		return ReplaceFolder(entries, from, string(to)), nil
	})
}

func branchSummary(original chat.Summary, title string) chat.Summary {
	branch := original
	branch.ID = chat.NewID()
	branch.Title = title
	branch.Created = time.Now()
	branch.Updated = branch.Created
	// The secrets of a chat's own extensions stay with that chat.
	branch.Extensions = nil
	branch.Shelf = chat.ShelfUsual
	branch.Parent = ""
	branch.Grantee = ""
	branch.Schedule = ""
	branch.Trial = false
	return branch
}

// Exported is a chat as a file.
type Exported struct {
	Name string
	Data []byte
	// Unreadable names the keys that could not be looked for. Whatever looks like a key is hidden in their place.
	Unreadable []string
}

// Export returns a chat as a file, without any secret that was typed into it.
func (c Copier) Export(id string, format export.Format) (Exported, error) {
	ctx := c.Chats.deps.Jobs.Context()
	// Only a secret that has been read can be hidden.
	secrets, err := c.Secrets.Inventory(ctx)
	if err != nil {
		return Exported{}, err
	}
	s, err := c.Chats.Hold(id)
	if err != nil {
		return Exported{}, err
	}
	defer s.Release()
	view := s.View()
	view.Entries = ReplaceFolder(view.Entries, s.Attachments(), filesMark)
	redact := c.Secrets.Redact
	if secrets.Unreadable != nil {
		redact = c.Secrets.RedactLikely(textThatMayHoldKeys(view))
	}
	data, err := export.Write(format, view, s.Files(), func(name string, data []byte) ([]byte, bool) {
		return withoutSecrets(ctx, redact, name, data)
	})
	return Exported{
		Name:       redact(cmp.Or(view.Summary.Title, "Gander")) + "." + string(format),
		Data:       []byte(redact(string(data))),
		Unreadable: secrets.Unreadable,
	}, err
}

func textThatMayHoldKeys(view chat.View) string {
	texts := []string{view.Summary.Title}
	for _, entry := range view.Entries {
		texts = append(texts, entry.Prompt, entry.Steer)
		for _, file := range entry.Files {
			texts = append(texts, file.Told)
		}
		if entry.Result != nil {
			texts = append(texts, entry.Result.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// withoutSecrets takes the secrets out of a file. It reports false if that cannot be done, as in a Word file.
func withoutSecrets(ctx context.Context, redact func(string) string, name string, data []byte) (_ []byte, ok bool) {
	if file, err := text.Decode(data); err == nil {
		if hidden := redact(file.Text); hidden != file.Text {
			data, err = file.Encode(hidden)
		}
		return data, err == nil
	}
	// In a file that cannot be understood, only the bytes can be searched.
	content, _ := docread.Read(ctx, name, data, reading.Selection{})
	return data, redact(content.Text) == content.Text && redact(string(data)) == string(data)
}

// Import makes a chat of an exported one, with the usual model and mode and a folder of its own.
func (c Copier) Import(exported export.Copy) (chat.Summary, error) {
	summary, err := c.Defaults.NewSummary(ChatOptions{}, exported.Title)
	if err != nil {
		return chat.Summary{}, err
	}
	summary.Title = exported.Title
	return c.Chats.CreateIdle(summary, func(to store.Attachments) ([]chat.Entry, error) {
		for name, content := range exported.Files {
			if _, err := to.Save(name, content); err != nil {
				return nil, err
			}
		}
		return ReplaceFolder(exported.Entries, filesMark, string(to)), nil
	})
}

// ReplaceFolder returns a history that names one folder in the place of another, which may be of another system.
func ReplaceFolder(entries []chat.Entry, from, to string) []chat.Entry {
	inside := asInJSON(to + string(filepath.Separator))
	paths := strings.NewReplacer(asInJSON(from+"/"), inside, asInJSON(from+`\`), inside, asInJSON(from), asInJSON(to))
	entries = slices.Clone(entries)
	for i, entry := range entries {
		// An entry can be encoded, since that is how it is stored.
		data, _ := json.Marshal(entry)
		var changed chat.Entry
		if json.Unmarshal([]byte(paths.Replace(string(data))), &changed) != nil {
			continue
		}
		// Providers sign what they are sent back, so that must not change.
		if entry.Reply != nil && changed.Reply != nil {
			changed.Reply.Replay = entry.Reply.Replay
			for n := range changed.Reply.Calls {
				changed.Reply.Calls[n].Replay = entry.Reply.Calls[n].Replay
			}
		}
		entries[i] = changed
	}
	return entries
}

// asInJSON returns a text as it is spelt inside a JSON string.
func asInJSON(plain string) string {
	// Encoding a string cannot fail.
	quoted, _ := json.Marshal(plain)
	return string(quoted[1 : len(quoted)-1])
}
