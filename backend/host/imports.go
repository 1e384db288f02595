package host

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"gander/backend/platform/disk"

	"gander/backend/chat"
	"gander/backend/history/export"
	"gander/backend/history/store"
	"gander/backend/history/transcript"
)

// An Imported is what became of a file.
type Imported struct {
	Chat chat.Summary `json:"chat"`
	// Known is set if it had been imported before, and has not grown since.
	Known bool `json:"known"`
	// Unknown counts the records that were left out because they could not be understood.
	Unknown int `json:"unknown"`
}

// A reading gives a chat, and passes its files on as it meets them.
type reading func(transcript.Files) (transcript.Chat, error)

// ImportGoose makes a new chat of goose's JSON export, which may be from anyone.
// It has the usual model and mode, a folder of its own, and none of the export's extensions.
func (c *Chats) ImportGoose(data []byte) (chat.Summary, error) {
	imported, err := c.receive(func(files transcript.Files) (transcript.Chat, error) {
		return transcript.FromGooseExport(data, files)
	}, terms{anew: true})
	if errors.Is(err, transcript.ErrNotGoose) {
		err = chat.NewProblem("problem.notAChat", "name", "JSON").Because(err)
	}
	return imported.Chat, err
}

// ImportFile makes a chat of an export of Gander's or goose's, or of another agent's transcript. A dry run only reads it.
func (c *Chats) ImportFile(ctx context.Context, path string, dryRun bool) (Imported, error) {
	full, _ := filepath.Abs(path) // then it is not among the agents' own
	terms := terms{own: slices.Contains(transcript.Find(), full), dryRun: dryRun}
	imported, err := c.receive(transcriptAt(ctx, path), terms)
	if !errors.Is(err, transcript.ErrNotTranscript) {
		return imported, err
	}
	data, err := readAtMost(path, export.MaxBytes)
	if err != nil {
		return Imported{}, err
	}
	imported, err = c.receive(
		func(files transcript.Files) (transcript.Chat, error) { return transcript.FromGooseExport(data, files) },
		terms,
	)
	if !errors.Is(err, transcript.ErrNotGoose) {
		return imported, err
	}
	whole, err := export.Read(filepath.Base(path), data)
	imported.Chat.Title = whole.Title
	if err == nil && !dryRun {
		imported.Chat, err = c.importCopy(whole)
	}
	return imported, err
}

func transcriptAt(ctx context.Context, path string) reading {
	return func(files transcript.Files) (transcript.Chat, error) {
		file, err := openAtMost(path, export.MaxBytes)
		if err != nil {
			return transcript.Chat{}, err
		}
		defer file.Close()
		return transcript.Read(ctx, file, files)
	}
}

// terms say how a chat is received.
type terms struct {
	// own marks one from the user's own agent on this computer, which keeps its folder and its model.
	own    bool
	anew   bool // even if it is here already
	dryRun bool
}

func (c *Chats) receive(read reading, terms terms) (Imported, error) {
	id := chat.NewID()
	staging := store.Attachments(filepath.Join(c.host.Profile.HeldFolder(), id))
	defer os.RemoveAll(string(staging))
	final, err := c.store.Attachments(id)
	if err != nil {
		return Imported{}, err
	}
	files := func(name string, data []byte) (string, error) {
		_, err := staging.Save(name, data)
		return filepath.Join(string(final), name), err
	}
	if terms.dryRun {
		files = transcript.Discard
	}
	foreign, err := read(files)
	if err != nil {
		return Imported{}, err
	} else if len(foreign.Entries) == 0 {
		return Imported{}, chat.NewProblem("problem.moveEmpty", "number", strconv.Itoa(foreign.Unknown))
	}
	imported := Imported{Chat: chat.Summary{Title: foreign.Title}, Unknown: foreign.Unknown}
	if old := c.host.movedAs(
		foreign.Origin(),
	); !terms.anew && c.store.Has(old.Ref) &&
		!foreign.Updated.After(old.Updated) {
		imported.Chat.ID, imported.Known = old.Ref, true
	}
	if imported.Known || terms.dryRun {
		return imported, nil
	}
	imported.Chat, err = c.summaryOf(id, foreign.Header, terms.own)
	if err != nil {
		return Imported{}, err
	}
	err = c.createDated(&imported.Chat, func(to store.Attachments) ([]chat.Entry, error) {
		if err := disk.Rename(string(staging), string(to)); !errors.Is(err, fs.ErrNotExist) {
			return foreign.Entries, err
		}
		return foreign.Entries, nil
	})
	if err == nil && !terms.anew { // last, so that one which a crash has cut short does not count
		err = c.host.noteMoved(foreign.Origin(), movedIn{id, foreign.Updated})
	}
	return imported, err
}

// summaryOf leaves the model unset if there is none yet; see [Chats.takeUsualModel].
func (c *Chats) summaryOf(id string, from transcript.Header, own bool) (chat.Summary, error) {
	model, mode, err := c.host.Defaults()
	now := time.Now()
	summary := chat.Summary{
		ID:      id,
		Title:   from.Title,
		Created: cmp.Or(from.Created, now),
		Updated: now,
		Model:   model,
		Mode:    mode,
	}
	if err != nil {
		return summary, err
	} else if !own {
		summary.Folder, err = newWorkspace(c.host.Profile.Workspaces, from.Title, now)
		return summary, err
	}
	summary.Updated = cmp.Or(from.Updated, now)
	if from.Archived {
		summary.Shelf = chat.ShelfArchived
	}
	if from.Model.Name != "" && c.host.Models.IsConnected(from.Model.Provider) {
		summary.Model = from.Model
	}
	summary.Folder, err = existingFolder(from.Folder)
	if err != nil || !filepath.IsAbs(from.Folder) {
		// One for them all, or hundreds of empty folders would appear.
		summary.Folder = filepath.Join(c.host.Profile.Workspaces, string(from.App))
		err = os.MkdirAll(summary.Folder, 0o777)
	}
	return summary, err
}

// takeUsualModel is for a chat that was brought over before any model was connected.
func (c *Chats) takeUsualModel(o *session) error {
	if o.Summary().Model.Name != "" {
		return nil
	}
	change, err := c.checkedDefaults()
	if err != nil {
		return err
	}
	return o.Record(chat.Entry{Change: &change})
}
