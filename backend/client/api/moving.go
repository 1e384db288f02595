package api

import (
	"context"

	"gander/backend/history/goose"
	"gander/backend/history/transcript"
	"gander/backend/host"
)

// Moving brings things over from other agents on this computer.
type Moving struct{ host *host.Host }

// OtherAgents says which have left something here.
type OtherAgents struct {
	Goose       bool `json:"goose"`
	Transcripts bool `json:"transcripts"`
}

// Find looks for their files, and reads none.
func (Moving) Find() OtherAgents {
	_, hasGoose := goose.Find()
	return OtherAgents{hasGoose, len(transcript.Find()) > 0}
}

// FromGoose brings over goose's settings and chats.
func (m Moving) FromGoose(ctx context.Context, options host.ImportOptions) (host.ImportReport, error) {
	return m.host.ImportGooseProfile(ctx, options)
}

// Transcripts brings over the chats of Claude Code, Codex and Pi.
func (m Moving) Transcripts(ctx context.Context, options host.ImportOptions) (host.ImportReport, error) {
	return m.host.ImportTranscripts(ctx, options)
}
