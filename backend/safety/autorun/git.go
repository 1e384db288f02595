package autorun

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

// lengthInGit returns how many of a path's names, which start with ".git", make up a file or folder that can make git
// run a program. It returns 0 if the path leads to none.
func lengthInGit(names []string) int {
	if names[0] != ".git" || len(names) == 1 || strings.HasSuffix(names[len(names)-1], ".sample") {
		return 0
	}
	isNested := names[1] == "modules" || names[1] == "worktrees"
	for i, name := range names[1:] {
		switch {
		case name == "hooks", name == "config", name == "config.worktree", name == "commondir":
			return i + 2
		case !isNested, name == "refs", name == "logs", name == "objects":
			return 0
		}
	}
	return 0
}

// A setting is entry line of git's settings. Its key is in lower case, and leaves out the subsection.
type setting struct{ key, subsection, value string }

func readSettings(text []byte) ([]setting, error) {
	file := config.New()
	err := config.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))).Decode(file)
	var settings []setting
	for _, section := range file.Sections {
		own := &config.Subsection{Options: section.Options}
		for _, subsection := range append(section.Subsections, own) {
			for _, option := range subsection.Options {
				settings = append(settings, setting{
					key:        strings.ToLower(section.Name + "." + option.Key),
					subsection: subsection.Name,
					value:      option.Value,
				})
			}
		}
	}
	return settings, err
}

// hooksPathOf returns the folder of hooks that a repository's settings name, or "".
func hooksPathOf(repository string) string {
	path := filepath.Join(repository, ".git", "config")
	stat, err := disk.Lstat(path)
	if err != nil || !disk.IsFile(stat.Mode) || stat.InCloud || stat.Size > maxKeptBytes {
		return ""
	}
	// Git runs no hooks from settings that it cannot read, and the part that could be parsed still counts.
	text, _ := os.ReadFile(path)
	settings, _ := readSettings(text)
	for _, entry := range slices.Backward(settings) {
		if entry.key == "core.hookspath" && entry.value != "" {
			return fence.Absolute(repository, entry.value)
		}
	}
	return ""
}

// harmlessKey matches the settings that everyday git commands write, none of which names a program.
var harmlessKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|` +
			`autocrlf|safecrlf|eol|longpaths|quotepath|sparsecheckout|sparsecheckoutcone|worktree)|` +
			`remote\.(url|pushurl|fetch|push|mirror|tagopt|prune|promisor|partialclonefilter|gh-resolved)|` +
			`branch\.(remote|pushremote|merge|rebase|description|vscode-merge-base)|submodule\.(url|active|branch)|user\.(name|email)|` +
			`extensions\.(objectformat|refstorage|worktreeconfig|partialclone)|pull\.(rebase|ff)|push\.(default|autosetupremote)|` +
			`init\.defaultbranch|commit\.gpgsign|index\.sparse|lfs\.(repositoryformatversion|access)|color\.\w+|advice\.\w+)$`,
	)
})

// ownGitFolder matches the files by which a submodule or a second work tree points into its repository.
var ownGitFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^gitdir: (.*/)?\.git/(modules|worktrees)(/[^./\n][^/\n]*)+\r?\n?$`)
})

// isHarmlessGitChange reports whether a file in a repository has gained nothing that makes git run a program.
func isHarmlessGitChange(path string, before, after []byte) bool {
	switch filepath.Base(path) {
	case ".git":
		return ownGitFolder().Match(after)
	case "commondir":
		return strings.TrimSpace(string(after)) == "../.." &&
			filepath.Base(filepath.Dir(filepath.Dir(path))) == "worktrees"
	case "config", "config.worktree":
		// If the old settings cannot be parsed, more of the new ones count as added, which is the cautious side.
		old, _ := readSettings(before)
		now, err := readSettings(after)
		return err == nil && !slices.ContainsFunc(now, func(entry setting) bool {
			// "ext::" makes an address into a command.
			isHarmless := harmlessKey().MatchString(entry.key) && !strings.Contains(entry.value, "ext::")
			return !isHarmless && !slices.Contains(old, entry)
		})
	default:
		return false
	}
}
