package host

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gander/backend/chat"
	"gander/backend/history/export"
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

// An ImportItem is one thing in a report.
type ImportItem struct {
	Kind MoveKind `json:"kind"`
	Name string   `json:"name"`
	// Known is set if it is here already, and Skipped says why it stays behind. With neither, it is brought over.
	Known   bool          `json:"known"`
	Skipped *chat.Problem `json:"skipped,omitzero"`
}

// A MoveKind is a part of a report.
type MoveKind string

const (
	MoveProvider   MoveKind = "provider"
	MoveExtension  MoveKind = "extension"
	MovePermission MoveKind = "permission"
	MoveRecipe     MoveKind = "recipe"
	MoveSchedule   MoveKind = "schedule"
	MoveMemory     MoveKind = "memory"
	MoveHint       MoveKind = "hint"
	MoveSecret     MoveKind = "secret"
	MoveChat       MoveKind = "chat"
	MoveOther      MoveKind = "other"
)

// ImportOptions say how far a move goes.
type ImportOptions struct {
	// DryRun only reports. It never asks the keychain, and does not read chats through.
	DryRun bool `json:"dryRun"`
	// WithSecrets is the user's yes to copying keys.
	WithSecrets bool `json:"withSecrets"`
}

// A movedIn is what something from another agent has become here.
type movedIn struct {
	Ref     string    `json:"ref"`
	Updated time.Time `json:"updated,omitzero"`
}

func (h *Host) movedBook() sharedfile.JSON[map[string]movedIn] {
	return sharedfile.JSON[map[string]movedIn]{Path: filepath.Join(h.Profile.Data, "moved-in.json"), Changed: func() {}}
}

func (h *Host) movedAs(origin string) movedIn {
	all, _ := h.movedBook().Read() // noteMoved reports that
	return all[origin]
}

func (h *Host) noteMoved(origin string, as movedIn) error {
	return h.movedBook().Update(func(all *map[string]movedIn) error {
		if *all == nil {
			*all = map[string]movedIn{}
		}
		(*all)[origin] = as
		return nil
	})
}

// A mover is one run of bringing things over. Whatever fails is reported, and spoils nothing else.
type mover struct {
	*Host
	ImportOptions
	ctx    context.Context
	report ImportReport
	before map[string]movedIn
}

func (h *Host) move(ctx context.Context, options ImportOptions, work func(*mover)) (ImportReport, error) {
	if !options.DryRun {
		unlock, err := sharedfile.Lock(ctx, filepath.Join(h.Profile.Data, "moving"))
		if err != nil {
			return ImportReport{}, chat.NewProblem("problem.moveBusy").Because(err)
		}
		defer unlock()
	}
	before, err := h.movedBook().Read()
	if _, settingsErr := h.Settings.Read(); err != nil || settingsErr != nil {
		return ImportReport{}, errors.Join(err, settingsErr)
	}
	m := &mover{Host: h, ImportOptions: options, ctx: ctx, before: before}
	work(m)
	return m.report, ctx.Err()
}

// bring saves something unless it is known or this is a dry run, and reports whether it is then here, or would be.
func (m *mover) bring(kind MoveKind, name string, known bool, save func() error) bool {
	if !known && !m.DryRun {
		if err := save(); err != nil {
			m.skip(kind, name, err)
			return false
		}
	}
	m.report.Items = append(m.report.Items, ImportItem{Kind: kind, Name: shownName(name), Known: known})
	return true
}

func (m *mover) skip(kind MoveKind, name string, why error) {
	problem, ok := errors.AsType[*chat.Problem](why)
	if !ok {
		problem = chat.NewProblem("problem.moveFailed").Because(why)
	}
	m.report.Items = append(m.report.Items, ImportItem{Kind: kind, Name: shownName(name), Skipped: problem})
}

func shownName(name string) string { return chat.Excerpt(invisible.Reveal(name), 160) }

// bringChat goes by the header's Updated to tell whether a chat has grown since it was brought over.
func (m *mover) bringChat(name string, header transcript.Header, read reading) {
	key := header.Origin() + "/seen"
	seen, whole := m.before[key]
	known := whole && m.Chats.store.Has(m.before[header.Origin()].Ref)
	switch {
	case m.ctx.Err() != nil:
	case known && header.Updated.After(seen.Updated):
		m.skip(MoveChat, name, chat.NewProblem("problem.moveGrown"))
	default:
		m.bring(MoveChat, name, known, func() error {
			imported, err := m.Chats.receive(read, terms{own: true})
			m.report.Unknown += imported.Unknown
			if err != nil {
				return err
			}
			return m.noteMoved(key, movedIn{Updated: header.Updated})
		})
	}
}

// ImportTranscripts brings over the chats that Claude Code, Codex and Pi keep on this computer.
func (h *Host) ImportTranscripts(ctx context.Context, options ImportOptions) (ImportReport, error) {
	return h.move(ctx, options, func(m *mover) {
		var seen []string // a resumed session may lie in several files
		for _, path := range transcript.Find() {
			if start, err := peekAt(ctx, path); err != nil {
				m.skip(MoveChat, path, err)
			} else if len(start.Entries) > 0 && !slices.Contains(seen, start.Origin()) {
				seen = append(seen, start.Origin())
				m.bringChat(string(start.App)+": "+start.Title, start.Header, transcriptAt(ctx, path))
			}
		}
	})
}

func peekAt(ctx context.Context, path string) (transcript.Chat, error) {
	file, err := openAtMost(path, export.MaxBytes)
	if err != nil {
		return transcript.Chat{}, err
	}
	defer file.Close()
	start, err := transcript.Peek(ctx, file)
	if info, statErr := file.Stat(); statErr == nil {
		start.Updated = info.ModTime()
	}
	return start, err
}

func isThere(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
