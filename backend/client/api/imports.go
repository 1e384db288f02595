package api

import (
	"context"

	"gander/backend/history/goose"
	"gander/backend/history/transcript"
	"gander/backend/host"
	"gander/backend/host/importer"
)

// Imports brings things over from other agents on this computer.
type Imports struct{ host *host.Host }

// OtherAgents says which other agents have left files on this computer.
type OtherAgents struct {
	Goose       bool `json:"goose"`
	Transcripts bool `json:"transcripts"`
}

// Find looks for the files of other agents, and reads none.
func (Imports) Find() OtherAgents {
	_, hasGoose := goose.Find()
	return OtherAgents{Goose: hasGoose, Transcripts: len(transcript.Find()) > 0}
}

// FromGoose brings over goose's settings and chats.
func (i Imports) FromGoose(ctx context.Context, options importer.ImportOptions) (importer.ImportReport, error) {
	return i.host.Importer.GooseProfile(ctx, options)
}

// Transcripts brings over the chats of Claude Code, Codex and Pi.
func (i Imports) Transcripts(ctx context.Context, options importer.ImportOptions) (importer.ImportReport, error) {
	return i.host.Importer.Transcripts(ctx, options)
}
