package transcript

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
)

// Find returns the transcripts that Claude Code, Codex and Pi keep on this computer, without those of sub-agents.
func Find() (paths []string) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	for _, place := range []struct{ variable, usual, pattern string }{
		{"CLAUDE_CONFIG_DIR", ".claude", "projects/*/*.jsonl"},
		{"CODEX_HOME", ".codex", "sessions/*/*/*/rollout-*.jsonl"},
		{"PI_CODING_AGENT_DIR", ".pi/agent", "sessions/*/*.jsonl"},
	} {
		folder := cmp.Or(os.Getenv(place.variable), filepath.Join(home, place.usual))
		// Glob fails only for a malformed pattern.
		names, _ := fs.Glob(os.DirFS(folder), place.pattern)
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}
