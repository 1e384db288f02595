package importer

import (
	"context"
	"errors"
	"path/filepath"

	"gander/backend/chat"
	"gander/backend/history/transcript"
	"gander/backend/platform/invisible"
	"gander/backend/platform/sharedfile"
)

// An ImportReport says what was brought over from another agent, or would be.
type ImportReport struct {
	Items []ImportItem `json:"items"`
	// Unknown counts the records in chats that were left out because they could not be understood.
	Unknown int `json:"unknown"`
}

// An ImportItem is one thing in a report. It is brought over unless it is known or skipped.
type ImportItem struct {
	Kind ImportKind `json:"kind"`
	Name string     `json:"name"`
	// Known is set if it is here already.
	Known bool `json:"known"`
	// Skipped says why it stays behind.
	Skipped *chat.Problem `json:"skipped,omitzero"`
}

// An ImportKind is a section of a report.
type ImportKind string

const (
	KindProvider   ImportKind = "provider"
	KindExtension  ImportKind = "extension"
	KindPermission ImportKind = "permission"
	KindRecipe     ImportKind = "recipe"
	KindSchedule   ImportKind = "schedule"
	KindMemory     ImportKind = "memory"
	KindHint       ImportKind = "hint"
	KindSecret     ImportKind = "secret"
	KindChat       ImportKind = "chat"
	KindOther      ImportKind = "other"
)

// ImportOptions say how far an import goes.
type ImportOptions struct {
	// DryRun only reports. It never asks the keychain, and does not read chats through.
	DryRun bool `json:"dryRun"`
	// WithSecrets is the user's yes to copying keys.
	WithSecrets bool `json:"withSecrets"`
}

// A run is one import of many things. Whatever fails is reported, and spoils nothing else.
type run struct {
	*Importer
	ImportOptions
	ctx    context.Context
	report ImportReport
	// earlier holds the records as they were when the run began.
	earlier map[string]record
}

// runImport lets one process import at a time.
func (im *Importer) runImport(ctx context.Context, options ImportOptions, work func(*run)) (ImportReport, error) {
	if !options.DryRun {
		unlock, err := sharedfile.Lock(ctx, filepath.Join(im.deps.Profile.Data, "moving"))
		if err != nil {
			return ImportReport{}, chat.NewProblem("problem.moveBusy").Because(err)
		}
		defer unlock()
	}
	earlier, recordsErr := im.records.Read()
	_, settingsErr := im.deps.Settings.Read()
	if err := errors.Join(recordsErr, settingsErr); err != nil {
		return ImportReport{}, err
	}
	r := &run{Importer: im, ImportOptions: options, ctx: ctx, earlier: earlier}
	work(r)
	return r.report, ctx.Err()
}

// add saves something unless it is known or this is a dry run, and reports whether it is then here, or would be.
func (r *run) add(kind ImportKind, name string, known bool, save func() error) bool {
	if !known && !r.DryRun {
		if err := save(); err != nil {
			r.skip(kind, name, err)
			return false
		}
	}
	r.report.Items = append(r.report.Items, ImportItem{Kind: kind, Name: shownName(name), Known: known})
	return true
}

// skip reports something that stays behind.
func (r *run) skip(kind ImportKind, name string, why error) {
	problem, ok := errors.AsType[*chat.Problem](why)
	if !ok {
		problem = chat.NewProblem("problem.moveFailed").Because(why)
	}
	r.report.Items = append(r.report.Items, ImportItem{Kind: kind, Name: shownName(name), Skipped: problem})
}

func shownName(name string) string { return chat.Excerpt(invisible.Reveal(name), 160) }

// addChat imports a chat. It goes by the header's Updated to tell whether a chat has grown since it was imported.
func (r *run) addChat(name string, header transcript.Header, read chatReader) {
	if r.ctx.Err() != nil {
		return
	}
	seenKey := header.Origin() + "/seen"
	seen, wasFinished := r.earlier[seenKey]
	known := wasFinished && r.deps.Chats.Has(r.earlier[header.Origin()].Ref)
	if known && header.Updated.After(seen.Updated) {
		r.skip(KindChat, name, chat.NewProblem("problem.moveGrown"))
		return
	}
	r.add(KindChat, name, known, func() error {
		imported, err := r.importChat(read, chatOptions{own: true})
		r.report.Unknown += imported.Unknown
		if err != nil {
			return err
		}
		return r.saveRecord(seenKey, record{Updated: header.Updated})
	})
}
