// Package skills is the built-in extension with which the model loads a skill.
package skills

import (
	"context"
	"embed"
	"fmt"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/skill"
	"gander/backend/safety/fence"
)

const (
	// Key names the extension in the settings. It is the name that goose uses.
	Key = "skills"
	// Tool is the name of the extension's one tool.
	Tool = "load_skill"
)

//go:embed descriptions
var descriptions embed.FS

// New returns the extension. The function offered returns the skills that a chat in a folder has.
func New(offered func(folder string) []skill.Skill) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{
		tool.New(descriptions, loadInput{offered: offered}),
	}}
}

type loadInput struct {
	// Name is a skill's name, or "skill/file" for one of its files.
	Name string `json:"name"`
	Args string `json:"args,omitempty"`

	offered func(folder string) []skill.Skill
}

func (loadInput) Spec() tool.Spec {
	return tool.Spec{Name: Tool, Reach: tool.ReachWindow, ReadOnly: true, Decoding: tool.DecodeLenient}
}

func (in loadInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbSkill, in.Name)
}

func (in loadInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Name) }

func (in loadInput) Run(_ context.Context, call tool.Invocation) (tool.Output, error) {
	skills := in.offered(call.Folder)
	name, file, _ := strings.Cut(in.Name, "/")
	found := skill.Named(skills, name)
	if found == nil {
		var names []string
		for _, one := range skills {
			names = append(names, one.Name)
		}
		return tool.Output{}, fmt.Errorf("there is no skill %q; there are: %s", name, strings.Join(names, ", "))
	}

	// A skill that came with the chat's folder is treated like any other file in it.
	isLocal := found.Origin == skill.OriginFolder
	output := tool.Output{Skill: found.Name, Private: isLocal, Untrusted: isLocal}
	if file == "" {
		output.Text = found.Load(in.Args)
		return output, nil
	}
	path := call.Fence.Follow(filepath.Join(found.Folder, file))
	if isLocal && call.Fence.Access(path, false) != fence.Inside {
		return output, call.Fence.Refusal(path, false)
	}
	var err error
	output.Text, err = found.File(file)
	return output, err
}
