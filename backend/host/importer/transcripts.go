package importer

import (
	"context"

	"gander/backend/history/export"
	"gander/backend/history/transcript"
	"gander/backend/host/userfile"
)

// Transcripts imports the chats that Claude Code, Codex and Pi keep on this computer.
func (im *Importer) Transcripts(ctx context.Context, options ImportOptions) (ImportReport, error) {
	return im.runImport(ctx, options, func(r *run) {
		// A chat that was resumed may lie in several files.
		seen := map[string]bool{}
		for _, path := range transcript.Find() {
			start, err := peekAt(ctx, path)
			if err != nil {
				r.skip(KindChat, path, err)
				continue
			}
			if len(start.Entries) > 0 && !seen[start.Origin()] {
				seen[start.Origin()] = true
				r.addChat(string(start.App)+": "+start.Title, start.Header, transcriptReader(ctx, path))
			}
		}
	})
}

// peekAt reads the start of a transcript. It takes the file's date for the time of the chat's last use.
func peekAt(ctx context.Context, path string) (transcript.Chat, error) {
	file, err := userfile.Open(path, export.MaxBytes)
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

func transcriptReader(ctx context.Context, path string) chatReader {
	return func(files transcript.Files) (transcript.Chat, error) {
		file, err := userfile.Open(path, export.MaxBytes)
		if err != nil {
			return transcript.Chat{}, err
		}
		defer file.Close()
		return transcript.Read(ctx, file, files)
	}
}
