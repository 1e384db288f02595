// Package skills is the built-in extension with which the model loads a skill.
package skills

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/skill"
	"gander/backend/model/provider"
	"gander/backend/safety/fence"
)

const (
	// Key is the name that goose gives its own.
	Key = "skills"
	// Tool is that of its one tool.
	Tool = "load_skill"
)

type input struct{ Name, Args string }

// New returns the extension. offered returns the skills of a folder.
func New(offered func(folder string) []skill.Skill) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{{
		Tool: provider.Tool{
			Name:        Tool,
			Description: "Load a skill, or one of its files.",
			Schema: json.RawMessage(
				`{"type":"object","required":["name"],"properties":{"name":{"type":"string"},"args":{"type":"string"}}}`,
			),
		},
		Presenter: tool.PresentSubject(chat.VerbSkill, func(_ string, in input) string { return in.Name }),
		ReadOnly:  true,
		Call: func(_ context.Context, call tool.Invocation) (tool.Output, error) {
			in := tool.DecodeLoosely[input](call.Arguments)
			skills := offered(call.Folder)
			name, file, _ := strings.Cut(in.Name, "/")
			found := skill.Named(skills, name)
			if found == nil {
				var names []string
				for _, one := range skills {
					names = append(names, one.Name)
				}
				return tool.Output{}, fmt.Errorf("there is no skill %q; there are: %s", name, strings.Join(names, ", "))
			}
			// What came with the folder is a file of it like any other.
			isLocal := found.Origin == skill.OriginFolder
			output := tool.Output{Skill: found.Name, Private: isLocal, Untrusted: isLocal}
			var err error
			if path := call.Fence.Follow(filepath.Join(found.Folder, file)); file == "" {
				output.Text = found.Load(in.Args)
			} else if isLocal && call.Fence.Access(path, false) != fence.Inside {
				err = call.Fence.Refusal(path, false)
			} else {
				output.Text, err = found.File(file)
			}
			return output, err
		},
	}}}
}
