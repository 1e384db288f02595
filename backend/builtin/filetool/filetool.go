// Package filetool is what the built-in tools for files share.
//
// Each tool first makes a plan from its arguments. The gate weighs that, shows it, and
// prepares to undo it; the tool then does what the plan says, and nothing else.
package filetool

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
	"gander/backend/platform/invisible"
	"gander/backend/safety/fence"
)

// An Input is the arguments of one tool.
type Input interface {
	Action(folder string) chat.Action
	Plan(within *fence.Fence) tool.Plan
	Run(ctx context.Context, call tool.Invocation) (tool.Output, error)
}

// New returns the tool that takes these arguments. Its description is descriptions/NAME.md.
func New[In Input](descriptions embed.FS, name string) tool.Tool {
	description, _ := descriptions.ReadFile("descriptions/" + name + ".md") // a test holds that each exists
	schema, _ := jsonschema.For[In](nil)                                    // and that each has one
	withoutNulls(schema)
	encoded, _ := json.Marshal(schema)
	resolved := sync.OnceValues(func() (*jsonschema.Resolved, error) { return schema.Resolve(nil) })
	// The model has been shown markers in place of invisible characters, and uses them to name those.
	decode := func(arguments json.RawMessage) In {
		return tool.DecodeLoosely[In](invisible.RestoreInJSON(arguments))
	}
	return tool.Tool{
		Tool:  provider.Tool{Name: name, Description: strings.TrimSpace(string(description)), Schema: encoded},
		Reach: tool.ReachPaths,
		Presenter: tool.Presenter{
			Describe: func(folder string, arguments json.RawMessage) chat.Action { return decode(arguments).Action(folder) },
			Plan: func(within *fence.Fence, arguments json.RawMessage) tool.Plan {
				validator, err := resolved()
				if err = errors.Join(err, validator.Validate(tool.DecodeLoosely[any](arguments))); err != nil {
					return tool.Plan{Err: err}
				}
				return decode(arguments).Plan(within)
			},
		},
		Call: func(ctx context.Context, call tool.Invocation) (tool.Output, error) {
			if call.Plan.Err != nil {
				return tool.Output{}, call.Plan.Err
			}
			return decode(call.Arguments).Run(ctx, call)
		},
	}
}

// withoutNulls makes a list only a list, since some providers take no more than one type.
func withoutNulls(schema *jsonschema.Schema) {
	if schema.Items != nil {
		schema.Type, schema.Types = "array", nil
		withoutNulls(schema.Items)
	}
	for _, property := range schema.Properties {
		withoutNulls(property)
	}
}

// Reading is the plan of a tool that looks at one path.
func Reading(within *fence.Fence, path string) tool.Plan {
	path = within.Follow(within.Existing(path))
	return tool.Plan{Preview: chat.Preview{Place: path}, Reads: []string{path}}
}
