package foldercontext

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/hint"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

// These bound the search for the subfolders that one call has gone into.
const (
	maxCommandBytes = 2000
	maxPaths        = 200
	maxSubfolders   = 20
)

// loadHints reads the hints beside the settings, those that all agents share, and those from the top of the
// project down to the folder.
func (l Loader) loadHints(c *Context) {
	// Without a home folder there are no shared hints.
	home, _ := os.UserHomeDir()
	shared := disk.Real(filepath.Join(home, ".agents"))
	here := disk.Real(c.Folder)
	top := hint.TopOf(here)
	names := l.HintNames()
	files := slices.Concat(
		HintsBesideSettings(l.Profile.Config, names),
		hint.Reader{Names: names, Top: shared}.In(shared),
		l.hintReader(top).In(append([]string{top}, hint.Between(top, here)...)...),
	)
	for _, file := range files {
		if file.Err != nil {
			c.Notices = append(c.Notices, chat.NewProblem("problem.hints", "path", file.Path).Because(file.Err))
			continue
		}
		file.Text = l.Secrets.Redact(file.Text)
		c.Hints = append(c.Hints, file)
	}
}

// HintsBesideSettings reads the hints in a folder of settings. They cannot include the files that may hold secrets.
func HintsBesideSettings(folder string, names []string) []hint.File {
	folder = disk.Real(folder)
	return hint.Reader{Names: names, Top: folder, Barred: mayHoldSecrets}.In(folder)
}

func mayHoldSecrets(path string) bool {
	return slices.Contains([]string{".json", ".yaml"}, strings.ToLower(filepath.Ext(path)))
}

// HintNames returns the names of the files that count as hints.
func (l Loader) HintNames() []string {
	// Settings that cannot be read add no names.
	current, _ := l.Settings.Read()
	fromEnvironment := tool.DecodeLoosely[[]string]([]byte(os.Getenv("CONTEXT_FILE_NAMES")))
	return slices.Concat(hint.UsualNames(), current.HintFiles, fromEnvironment)
}

func (l Loader) hintReader(top string) hint.Reader {
	within := l.Gate.Fence(top, nil)
	return hint.Reader{
		Names:  l.HintNames(),
		Top:    top,
		Barred: func(path string) bool { return within.Access(path, false) != fence.Inside },
	}
}

// SubfolderHints returns the hints of the subfolders that a call in a folder has gone into.
func (l Loader) SubfolderHints(folder string, plan tool.Plan) []chat.Hint {
	if len(plan.Reads) == 0 && len(plan.Writes) == 0 && plan.Command == "" {
		return nil
	}
	top := disk.Real(folder)
	var hints []chat.Hint
	for _, subfolder := range subfoldersReached(top, plan) {
		var text strings.Builder
		for _, file := range l.hintReader(top).In(subfolder) {
			if file.Err == nil {
				fmt.Fprintf(&text, "Hints from %s:\n%s\n", file.Path, l.Secrets.Redact(file.Text))
			}
		}
		if text.Len() > 0 {
			hints = append(hints, chat.Hint{Folder: subfolder, Told: chat.TurnContext(text.String())})
		}
	}
	return hints
}

// subfoldersReached returns the folders between top and the paths of a plan. Any word of a command may be a path.
func subfoldersReached(top string, plan tool.Plan) []string {
	paths := slices.Concat(plan.Reads, plan.Writes)
	for word := range strings.FieldsSeq(chat.Head(plan.Command, maxCommandBytes)) {
		paths = append(paths, fence.Absolute(top, strings.Trim(word, `"';&|()`)))
	}
	var folders []string
	for _, path := range paths[:min(len(paths), maxPaths)] {
		for _, folder := range hint.Between(top, path) {
			if slices.Contains(folders, folder) || len(folders) == maxSubfolders {
				continue
			}
			if info, err := os.Stat(folder); err != nil || !info.IsDir() {
				break
			}
			folders = append(folders, folder)
		}
	}
	return folders
}
