package goose

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/platform/settings"
)

func filesIn(folder string, endings ...string) (paths []string) {
	// A folder that cannot be listed has nothing to bring over, and is left as it is.
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") &&
			slices.Contains(endings, strings.ToLower(filepath.Ext(entry.Name()))) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// Recipes returns the paths of the recipes in goose's library.
func (p Profile) Recipes() []string {
	return filesIn(filepath.Join(p.Config, "recipes"), ".yaml", ".yml", ".json")
}

// A Job is a recipe that goose runs at set times.
type Job struct {
	ID, Source, Cron string
	// Original is the folder of the recipe that Source is a copy of.
	Original   string `json:"recipe_base_dir"`
	Parameters [][2]string
}

// Jobs returns the schedules.
func (p Profile) Jobs() ([]Job, error) {
	return readWith[[]Job](json.Unmarshal, filepath.Join(p.Data, "schedule.json"))
}

// MemoryFiles returns the memory files of a folder, or those for every chat if folder is "".
func (p Profile) MemoryFiles(folder string) []string {
	if folder == "" {
		return filesIn(filepath.Join(p.Config, "memory"), ".txt")
	}
	return filesIn(filepath.Join(folder, ".goose", "memory"), ".txt")
}

// ReadMemories returns a file's entries, each with its category and tags in front, without which many make no sense.
func ReadMemories(path string) (notes []string, _ error) {
	content, err := readText(path)
	for entry := range strings.SplitSeq(content, "\n\n") {
		label := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		entry := strings.TrimSpace(entry)
		if tags, rest, _ := strings.Cut(entry, "\n"); strings.HasPrefix(tags, "#") {
			label = strings.Join(append([]string{label}, strings.Fields(tags[1:])...), ", ")
			entry = rest
		}
		if entry != "" {
			notes = append(notes, label+": "+entry)
		}
	}
	return notes, err
}

// Rules returns the user's own rules, by goose's names for the tools. goose's cached guesses are left out.
func (p Profile) Rules() (map[string]settings.Rule, error) {
	type permissions struct{ User map[string][]string }
	file, err := readWith[permissions](yaml.Unmarshal, filepath.Join(p.Config, "permission.yaml"))
	rules := map[string]settings.Rule{}
	set := func(list string, rule settings.Rule) {
		for _, tool := range file.User[list] {
			rules[tool] = rule
		}
	}
	// The strictest comes last, so that it wins for a tool that is on several lists.
	set("always_allow", settings.RuleAlways)
	set("ask_before", settings.RuleAsk)
	set("never_allow", settings.RuleNever)
	return rules, err
}

// BuiltinTools returns Gander's tools that do what one of goose's own does.
func BuiltinTools(tool string) []string {
	return map[string][]string{
		"shell":                          {"shell"},
		"write":                          {"write_file"},
		"edit":                           {"edit_file"},
		"tree":                           {"list_files"},
		"read":                           {"read_file"},
		"text_editor":                    {"write_file", "edit_file"},
		"delegate":                       {"delegate"},
		"memory__remember_memory":        {"remember"},
		"memory__retrieve_memories":      {"recall"},
		"memory__remove_specific_memory": {"forget"},
		"memory__remove_memory_category": {"forget"},
	}[strings.TrimPrefix(tool, "developer__")]
}

// LeftBehind returns the paths of what the user has made in goose, and Gander does not bring over.
func (p Profile) LeftBehind() (paths []string) {
	for _, name := range []string{"skills", "agents", "prompts", "adversary.md", ".gooseignore"} {
		path := filepath.Join(p.Config, name)
		if inside, err := os.ReadDir(path); len(inside) > 0 || err != nil && exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
