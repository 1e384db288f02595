package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/history/export"
	"gander/backend/history/store"
	"gander/backend/platform/locale"
	"gander/backend/platform/text"
)

// Branch makes a new chat of all that came before one of the user's messages, or of all if seq is 0.
// It works in the same folder, as that is now.
func (c *Chats) Branch(id string, seq int) (branch chat.Summary, err error) {
	err = c.with(id, func(o *session) error {
		view := o.view()
		entries := view.Entries
		title := chat.NewPhrase("dialog.copyTitle", "title", view.Summary.Title)
		if seq < 0 || seq > len(entries) || seq > 0 && entries[seq-1].Prompt == "" {
			return errors.New("there is no such message")
		} else if seq > 0 {
			entries = entries[:seq-1]
			title = chat.NewPhrase("dialog.branchTitle", "title", view.Summary.Title)
		}
		// The secrets of the chat's own extensions stay with it.
		branch = view.Summary
		branch.ID = chat.NewID()
		branch.Title = locale.Text(title)
		branch.Created = time.Now()
		branch.Extensions = nil
		branch.Shelf = chat.ShelfUsual
		branch.Parent = ""
		branch.Grantee = ""
		branch.Schedule = ""
		branch.Trial = false
		from := o.file.Attachments()
		entries = chat.CopyForNewChat(entries)
		return c.create(&branch, func(to store.Attachments) ([]chat.Entry, error) {
			for _, name := range export.Referred(entries, from) {
				if err := copyNew(filepath.Join(string(from), name), filepath.Join(string(to), name)); err != nil {
					return nil, err
				}
			}
			return moved(entries, string(from), string(to)), nil
		})
	})
	return branch, err
}

// moved returns a history that names another folder. The old one may be of another system.
func moved(entries []chat.Entry, from, to string) []chat.Entry {
	spelt := func(text string) string {
		quoted, _ := json.Marshal(text) // it is text
		return string(quoted[1 : len(quoted)-1])
	}
	inside := spelt(to + string(filepath.Separator))
	paths := strings.NewReplacer(spelt(from+"/"), inside, spelt(from+`\`), inside, spelt(from), spelt(to))
	entries = slices.Clone(entries)
	for i, entry := range entries {
		var changed chat.Entry
		data, _ := json.Marshal(entry) // it has been stored so
		if json.Unmarshal([]byte(paths.Replace(string(data))), &changed) != nil {
			continue
		} else if entry.Reply != nil && changed.Reply != nil { // providers sign these
			changed.Reply.Replay = entry.Reply.Replay
			for n := range changed.Reply.Calls {
				changed.Reply.Calls[n].Replay = entry.Reply.Calls[n].Replay
			}
		}
		entries[i] = changed
	}
	return entries
}

// create makes an idle chat with the history and the files that fill gives it.
func (c *Chats) create(summary *chat.Summary, fill func(store.Attachments) ([]chat.Entry, error)) error {
	summary.Updated = time.Now()
	return c.createDated(summary, fill)
}

// createDated leaves the chat's place in the list to its summary.
func (c *Chats) createDated(summary *chat.Summary, fill func(store.Attachments) ([]chat.Entry, error)) error {
	summary.Title = chat.Excerpt(summary.Title, maxTitleLength)
	summary.Named = true
	summary.State = chat.StateIdle
	file, err := c.store.Create(*summary)
	if err != nil {
		return err
	}
	entries, err := fill(file.Attachments())
	for batch := range slices.Chunk(entries, 1000) { // bbolt holds a transaction in memory twice over
		if err == nil {
			_, err = file.Append(batch)
		}
	}
	if err == nil && file.Summary().State == chat.StateWorking {
		_, err = file.Append(chat.Interruption(entries))
	}
	err = errors.Join(err, file.SetSummary(*summary)) // which the history has changed
	file.Close()
	if err != nil {
		return errors.Join(err, c.store.Trash(summary.ID))
	}
	c.announce(*summary)
	return nil
}

// filesMark stands for the folder of a chat's own files, which is another on each computer.
const filesMark = "<chat-files>"

// Exported is a chat as a file.
type Exported struct {
	Name string
	Data []byte
	// Unreadable names the keys that could not be looked for. Whatever looks like a key is hidden in their place.
	Unreadable []string
}

// Export returns a chat as a file, without any secret that was typed into it.
func (c *Chats) Export(id string, format export.Format) (Exported, error) {
	secrets, err := c.host.Secrets.Inventory(c.life) // only one that has been read can be hidden
	if err != nil {
		return Exported{}, err
	}
	file := Exported{Unreadable: secrets.Unreadable}
	err = c.with(id, func(o *session) error {
		view := o.view()
		view.Entries = moved(view.Entries, string(o.file.Attachments()), filesMark)
		redact := c.host.Secrets.Redact
		if file.Unreadable != nil {
			redact = c.host.Secrets.RedactLikely(wordsIn(view))
		}
		data, err := export.Write(format, view, o.file.Attachments(), func(name string, data []byte) ([]byte, bool) {
			return c.withoutSecrets(redact, name, data)
		})
		file.Name = redact(cmp.Or(view.Summary.Title, "Gander")) + "." + string(format)
		file.Data = []byte(redact(string(data)))
		return err
	})
	return file, err
}

// withoutSecrets withholds a file from which a secret cannot be taken, such as a Word file.
func (c *Chats) withoutSecrets(redact func(string) string, name string, data []byte) (_ []byte, ok bool) {
	if file, err := text.Decode(data); err == nil {
		if hidden := redact(file.Text); hidden != file.Text {
			data, err = file.Encode(hidden)
		}
		return data, err == nil
	}
	shown, _, _ := glance(c.life, upload{name: name, data: data}) // then only its bytes can be looked at
	return data, redact(shown) == shown && redact(string(data)) == string(data)
}

// importCopy makes a chat of an exported one, with the usual model and mode and a folder of its own.
func (c *Chats) importCopy(whole export.Copy) (chat.Summary, error) {
	summary, err := c.summaryFor(ChatOptions{}, whole.Title)
	if err != nil {
		return chat.Summary{}, err
	}
	summary.Title = whole.Title
	return summary, c.create(&summary, func(to store.Attachments) (_ []chat.Entry, err error) {
		for name, content := range whole.Files {
			if _, err := to.Save(name, content); err != nil {
				return nil, err
			}
		}
		return moved(whole.Entries, filesMark, string(to)), nil
	})
}
