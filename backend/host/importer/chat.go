package importer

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

	"gander/backend/chat"
	"gander/backend/history/export"
	"gander/backend/history/store"
	"gander/backend/history/transcript"
	"gander/backend/host/userfile"
	"gander/backend/platform/disk"
)

// An Imported is what became of a file.
type Imported struct {
	Chat chat.Summary `json:"chat"`
	// Known is set if it had been imported before, and has not grown since.
	Known bool `json:"known"`
	// Unknown counts the records that were left out because they could not be understood.
	Unknown int `json:"unknown"`
}

// A chatReader reads another agent's chat, and passes its files on as it meets them.
type chatReader func(transcript.Files) (transcript.Chat, error)

// chatOptions say how a chat is imported.
type chatOptions struct {
	// own marks a chat from the user's own agent on this computer, which keeps its folder and its model.
	own bool
	// again imports the chat even if it is here already.
	again  bool
	dryRun bool
}

// GooseExport makes a new chat of goose's JSON export, which may be from anyone.
// The chat has the usual model and mode, a folder of its own, and none of the export's extensions.
func (im *Importer) GooseExport(data []byte) (chat.Summary, error) {
	imported, err := im.importChat(gooseExportReader(data), chatOptions{again: true})
	if errors.Is(err, transcript.ErrNotGoose) {
		err = chat.NewProblem("problem.notAChat", "name", "JSON").Because(err)
	}
	return imported.Chat, err
}

func gooseExportReader(data []byte) chatReader {
	return func(files transcript.Files) (transcript.Chat, error) { return transcript.FromGooseExport(data, files) }
}

// File makes a chat of another agent's transcript, or of an export of goose's or Gander's. A dry run only reads it.
func (im *Importer) File(ctx context.Context, path string, dryRun bool) (Imported, error) {
	// A path that cannot be made absolute is not among the agents' own.
	full, _ := filepath.Abs(path)
	options := chatOptions{own: slices.Contains(transcript.Find(), full), dryRun: dryRun}
	imported, err := im.importChat(transcriptReader(ctx, path), options)
	if !errors.Is(err, transcript.ErrNotTranscript) {
		return imported, err
	}
	data, err := userfile.Read(path, export.MaxBytes)
	if err != nil {
		return Imported{}, err
	}
	imported, err = im.importChat(gooseExportReader(data), options)
	if !errors.Is(err, transcript.ErrNotGoose) {
		return imported, err
	}
	exported, err := export.Read(filepath.Base(path), data)
	imported.Chat.Title = exported.Title
	if err == nil && !dryRun {
		imported.Chat, err = im.deps.Copier.Import(exported)
	}
	return imported, err
}

func (im *Importer) importChat(read chatReader, options chatOptions) (Imported, error) {
	id := chat.NewID()
	// The chat's files wait here until it is known that the chat is wanted.
	staging := store.Attachments(filepath.Join(im.deps.Profile.HeldFolder(), id))
	defer os.RemoveAll(string(staging))
	final, err := im.deps.Store.Attachments(id)
	if err != nil {
		return Imported{}, err
	}
	saveFile := func(name string, data []byte) (string, error) {
		_, err := staging.Save(name, data)
		return filepath.Join(string(final), name), err
	}
	if options.dryRun {
		saveFile = transcript.Discard
	}
	foreign, err := read(saveFile)
	if err != nil {
		return Imported{}, err
	}
	if len(foreign.Entries) == 0 {
		return Imported{}, chat.NewProblem("problem.moveEmpty", "number", strconv.Itoa(foreign.Unknown))
	}

	imported := Imported{Chat: chat.Summary{Title: foreign.Title}, Unknown: foreign.Unknown}
	old := im.recordOf(foreign.Origin())
	if !options.again && im.deps.Chats.Has(old.Ref) && !foreign.Updated.After(old.Updated) {
		imported.Chat.ID = old.Ref
		imported.Known = true
	}
	if imported.Known || options.dryRun {
		return imported, nil
	}
	summary, err := im.newSummary(id, foreign.Header, options.own)
	if err != nil {
		return Imported{}, err
	}
	imported.Chat, err = im.deps.Chats.CreateIdle(summary, func(to store.Attachments) ([]chat.Entry, error) {
		// A chat without files has no staging folder.
		if err := disk.Rename(string(staging), string(to)); !errors.Is(err, fs.ErrNotExist) {
			return foreign.Entries, err
		}
		return foreign.Entries, nil
	})
	// The record comes last, so that an import which a crash has cut short does not count.
	if err == nil && !options.again {
		err = im.saveRecord(foreign.Origin(), record{Ref: id, Updated: foreign.Updated})
	}
	return imported, err
}

// newSummary returns the summary of an imported chat. If no model is connected yet, the chat gets one with its
// next message.
func (im *Importer) newSummary(id string, from transcript.Header, own bool) (chat.Summary, error) {
	model, mode, err := im.deps.Defaults.Get()
	if err != nil {
		return chat.Summary{}, err
	}
	now := time.Now()
	summary := chat.Summary{
		ID:      id,
		Title:   from.Title,
		Created: cmp.Or(from.Created, now),
		Updated: now,
		Model:   model,
		Mode:    mode,
	}
	if !own {
		summary.Folder, err = userfile.NewWorkspace(im.deps.Profile.Workspaces, from.Title, now)
		return summary, err
	}
	summary.Updated = cmp.Or(from.Updated, now)
	if from.Archived {
		summary.Shelf = chat.ShelfArchived
	}
	if from.Model.Name != "" && im.deps.Models.IsConnected(from.Model.Provider) {
		summary.Model = from.Model
	}
	summary.Folder, err = userfile.ExistingFolder(from.Folder)
	if err != nil || !filepath.IsAbs(from.Folder) {
		// All such chats of one app share a folder, or hundreds of empty folders would appear.
		summary.Folder = filepath.Join(im.deps.Profile.Workspaces, string(from.App))
		err = os.MkdirAll(summary.Folder, 0o777)
	}
	return summary, err
}
