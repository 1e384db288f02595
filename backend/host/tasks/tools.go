package tasks

import (
	"context"
	"encoding/json"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/host/userfile"
	"gander/backend/model/arguments"
)

// smallToolBytes is room for the few tools that most tasks need. A small model has to look for the rest.
const smallToolBytes = 3000

// tools returns all the tools that the chat has now, and tells the user of the extensions that it lacks.
func (s *stepper) tools(ctx context.Context, summary chat.Summary) (*tool.Set, error) {
	if summary.Mode == chat.ModeChat {
		return tool.NewSet(nil), nil
	}
	if _, err := userfile.ExistingFolder(summary.Folder); err != nil {
		return nil, err
	}
	folder := s.folderContext()
	if s.awaitsExtensions {
		s.Extensions.AwaitAndRestart(ctx, folder.WithServers(summary))
	}
	tools, err := s.Extensions.Toolset(ctx, folder.WithServers(summary))
	if err != nil {
		return nil, err
	}
	s.failedExtensions = 0
	if s.awaitsExtensions {
		s.awaitsExtensions = false
		s.failedExtensions = len(tools.Failures)
	}
	schema := requiredSchema(summary, s.session.Entries())
	if schema == "" && summary.Recipe != nil {
		schema = summary.Recipe.Schema
	}
	if schema != "" {
		tools = tools.With(finalTool(schema))
	}
	notices := slices.Concat(tools.Failures, folder.Notices)
	for _, name := range tools.Starting {
		starting := chat.NewPhrase("problem.extensionStarting", "name", name)
		notices = append(notices, &chat.Problem{Phrase: starting, Calm: true})
	}
	for _, notice := range notices {
		if err := s.session.Notice(notice); err != nil {
			return nil, err
		}
	}
	return tools, nil
}

// regainsTools tries again the extensions that the task began without, since they may have lacked the network
// as the model did. It reports whether any has started.
func (s *stepper) regainsTools(ctx context.Context) bool {
	if s.failedExtensions == 0 {
		return false
	}
	summary := s.folderContext().WithServers(s.session.Summary())
	s.Extensions.AwaitAndRestart(ctx, summary)
	tools, err := s.Extensions.Toolset(ctx, summary)
	return err == nil && len(tools.Failures) < s.failedExtensions
}

// fitArguments returns a call's arguments in the types that its tool asks for.
func fitArguments(call chat.Call, tools *tool.Set) json.RawMessage {
	called := tools.Lookup(call.Tool)
	if called == nil {
		return call.Arguments
	}
	return arguments.Fit(called.Schema, call.Arguments)
}
