package skill

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/disk"
)

// An Agent is a file of instructions for a sub-task.
type Agent struct {
	Name, Description, Model, Instructions string
	// Local marks an agent that came with the folder. Such an agent does not choose the model.
	Local bool
}

// Agents returns the agents of a chat's folder, and then the user's. The first of a name counts.
func Agents(folder, own string) (agents []Agent) {
	// Without a home folder, agentFolders leaves those places out.
	home, _ := os.UserHomeDir()
	inFolder := agentFolders(folder)
	for i, place := range slices.Concat(inFolder, agentFolders(home), []string{own}) {
		local := i < len(inFolder) && folder != home
		if local && !disk.Within(disk.Real(place), disk.Real(folder)) {
			continue
		}
		// A folder that is missing or cannot be read has no agents.
		entries, _ := os.ReadDir(place)
		for _, entry := range entries {
			if !strings.EqualFold(filepath.Ext(entry.Name()), ".md") {
				continue
			}
			content, err := Skill{Folder: place}.File(entry.Name())
			top, body, splitErr := splitFrontMatter(content)
			if cmp.Or(err, splitErr) != nil || top.Name == "" ||
				slices.ContainsFunc(agents, func(other Agent) bool { return other.Name == top.Name }) {
				continue
			}
			// These names stand for a model only in the program that they were written for.
			if local || slices.Contains([]string{"inherit", "sonnet", "opus", "haiku"}, strings.ToLower(top.Model)) {
				top.Model = ""
			}
			agents = append(agents, Agent{
				Name:         top.Name,
				Description:  top.Description,
				Model:        top.Model,
				Instructions: body,
				Local:        local,
			})
		}
	}
	return agents
}

// agentFolders returns where agents are kept under a folder. For "" it returns none.
func agentFolders(parent string) (folders []string) {
	if parent == "" {
		return nil
	}
	for _, name := range []string{".goose", ".claude", ".agents"} {
		folders = append(folders, filepath.Join(parent, name, "agents"))
	}
	return folders
}
