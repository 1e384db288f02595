package proposal

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gander/backend/chat"
	"gander/backend/platform/sharedfile"
)

// fromOtherApps reads the extensions of Claude Desktop, Cursor and VS Code.
// A file that cannot be read spoils no other.
func fromOtherApps() ([]Proposal, []chat.Problem) {
	home, homeErr := os.UserHomeDir()
	config, configErr := os.UserConfigDir()
	if homeErr != nil || configErr != nil {
		return nil, nil
	}
	var proposals []Proposal
	var problems []chat.Problem
	for _, app := range []struct{ name, path string }{
		{"Claude Desktop", filepath.Join(config, "Claude", "claude_desktop_config.json")},
		{"Cursor", filepath.Join(home, ".cursor", "mcp.json")},
		{"VS Code", filepath.Join(config, "Code", "User", "mcp.json")},
	} {
		found, err := fromFile(app.path, app.name)
		proposals = append(proposals, found...)
		if err != nil {
			problem := chat.NewProblem("problem.otherApp", "name", app.name, "path", app.path).Because(err)
			problems = append(problems, *problem)
		}
	}
	return proposals, problems
}

func fromFile(path, origin string) ([]Proposal, error) {
	raw, err := sharedfile.Read(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || strings.TrimSpace(string(text)) == "" {
		return nil, err
	}
	return fromJSON(text, origin)
}
