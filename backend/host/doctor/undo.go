package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"gander/backend/chat"
	"gander/backend/safety/undo"
)

const checkUndo = "undo"

// Undo checks that changes to files can be taken back.
type Undo struct {
	// Folder holds the user's records. The check keeps a store of its own in it, and so on the same disk.
	Folder string
}

// Step edits, moves, deletes and creates a file, undoes that, and compares.
func (u Undo) Step() Step { return Step{Doing: chat.NewPhrase("doctor.tryingUndo"), Try: u.try} }

func (u Undo) try(ctx context.Context) []Finding {
	if err := u.changeAndUndo(ctx); err != nil {
		problem := chat.NewProblem("doctor.undoFailed")
		problem.Detail = chat.AsProblem(err).Detail
		return []Finding{failed(checkUndo, problem)}
	}
	return []Finding{works(checkUndo, chat.NewPhrase("doctor.undo"))}
}

func (u Undo) changeAndUndo(ctx context.Context) error {
	records, removeRecords, err := scratchFolder(u.Folder)
	if err != nil {
		return err
	}
	defer removeRecords()
	folder, remove, err := scratchFolder("")
	if err != nil {
		return err
	}
	defer remove()

	edited := filepath.Join(folder, "edited.txt")
	moved := filepath.Join(folder, "moved.txt")
	renamed := filepath.Join(folder, "renamed.txt")
	deleted := filepath.Join(folder, "deleted.txt")
	created := filepath.Join(folder, "created.txt")
	before := map[string]string{edited: "first", moved: "second", deleted: "third"}
	if err := writeFiles(before); err != nil {
		return err
	}

	store := undo.New(records, func(string) bool { return false })
	set := undo.Set{Chat: "check", Seq: 1, Folder: folder}
	area := undo.Area{Root: folder, Whole: true, Clues: "edited.txt moved.txt renamed.txt deleted.txt created.txt"}
	watch, err := store.Begin(ctx, set, []undo.Area{area}, func(int, int) {})
	if err != nil {
		return err
	}
	err = errors.Join(
		writeFiles(map[string]string{edited: "written over", created: "new"}),
		os.Rename(moved, renamed),
		os.Remove(deleted),
	)
	if err := errors.Join(err, watch.End()); err != nil {
		return err
	}
	outcome, err := store.Undo(ctx, set, nil)
	if err != nil {
		return err
	}
	after, err := contentsOf(folder)
	if err == nil && !maps.Equal(after, before) {
		const format = "the files are %v after undoing, and were %v; not kept: %+v; hindered: %+v"
		err = fmt.Errorf(format, after, before, watch.Coverage, outcome.Exceptions)
	}
	return err
}

func contentsOf(folder string) (map[string]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	contents := map[string]string{}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		contents[path] = string(data)
	}
	return contents, nil
}
