package launch

import (
	"context"
	"maps"
	"os/exec"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/platform/settings"
)

// ExportServers returns a chat's extensions for another program to run, and says why any is left out.
// Built-in extensions are never exported.
func (l *Launcher) ExportServers(
	ctx context.Context, summary chat.Summary,
) (specs []config.ServerSpec, leftOut []*chat.Problem, _ error) {
	entries, err := l.Config.UsedBy(summary)
	if err != nil {
		return nil, nil, err
	}
	current, err := l.Config.Settings.Read()
	if err != nil {
		return nil, nil, err
	}
	for _, e := range entries {
		if e.Builtin != nil || !e.HasServer() {
			continue
		}
		if e.Cwd != "" || e.Socket != "" || withholdsTools(e, current) {
			notice := &chat.Problem{Phrase: chat.NewPhrase("problem.agentLacks", "name", e.Title()), Calm: true}
			leftOut = append(leftOut, notice)
			continue
		}
		spec, err := l.export(ctx, e, summary.Folder)
		if err != nil {
			leftOut = append(leftOut, chat.AsProblem(err))
			continue
		}
		specs = append(specs, spec)
	}
	return specs, leftOut, nil
}

// withholdsTools reports whether the user has switched off some of an extension's tools,
// which another program would not know.
func withholdsTools(e config.Entry, current settings.Settings) bool {
	for tool, rule := range current.Permissions {
		if rule == settings.RuleNever && strings.HasPrefix(tool, config.ToolPrefix(e.Key)) {
			return true
		}
	}
	return len(e.AvailableTools) > 0
}

func (l *Launcher) export(ctx context.Context, e config.Entry, folder string) (config.ServerSpec, error) {
	variables, err := l.Config.Variables(ctx, e)
	if err != nil {
		return config.ServerSpec{}, err
	}
	if e.IsRemote() {
		return config.ServerSpec{
			Name:    e.Key,
			Address: config.Substitute(e.URI, variables),
			Headers: e.FillHeaders(variables),
			SSE:     e.Type == settings.TypeSSE,
		}, nil
	}
	p, err := l.vetAndResolve(ctx, e, folder)
	if err != nil {
		return config.ServerSpec{}, err
	}
	p.exported = true
	if err := l.enclose(&p, e, folder); err != nil {
		return config.ServerSpec{}, err
	}
	if p.Enclosed != nil {
		maps.Copy(variables, p.Enclosed.Variables)
	}
	words := p.Command.Args
	return config.ServerSpec{Name: e.Key, Command: words[0], Args: words[1:], Variables: variables}, nil
}

// VettedCommand returns the command for a program that is not an extension, such as another agent.
// The program passes the same checks and gets the same clean environment, but no sandbox.
func (l *Launcher) VettedCommand(
	ctx context.Context, owner string, program chat.OwnExtension, folder string,
) (*exec.Cmd, error) {
	p, err := l.vetAndResolve(ctx, config.OwnEntry(owner, program), folder)
	return p.Command, err
}

func (l *Launcher) vetAndResolve(ctx context.Context, e config.Entry, folder string) (Process, error) {
	e, _, err := l.VetPackages(ctx, e)
	if err != nil {
		return Process{}, err
	}
	return l.resolve(ctx, e, folder)
}
