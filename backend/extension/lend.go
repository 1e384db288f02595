package extension

import (
	"cmp"
	"context"
	"maps"
	"os/exec"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

// A ServerSpec is an MCP server as it is named between programs, with its secrets. It has a Command or an Address.
type ServerSpec struct {
	Name      string
	Command   string
	Args      []string
	Variables map[string]string
	Address   string
	Headers   map[string]string
	SSE       bool
	Timeout   int // in seconds
}

// ExportServers returns a chat's extensions for another program to run, and why any is left out. The built-in ones stay here.
func (m *Manager) ExportServers(
	ctx context.Context,
	summary chat.Summary,
) (loans []ServerSpec, left []*chat.Problem, _ error) {
	configs, err := m.configsOf(summary)
	if err != nil {
		return nil, nil, err
	}
	for _, c := range configs {
		if c.builtin != nil || !c.hasServer() {
			continue
		} else if c.Cwd != "" || c.Socket != "" || m.isRestricted(c) {
			left = append(
				left,
				&chat.Problem{Phrase: chat.NewPhrase("problem.agentLacks", "name", c.title()), Calm: true},
			)
		} else if loan, err := m.loan(ctx, c, summary.Folder); err != nil {
			left = append(left, chat.AsProblem(err))
		} else {
			loans = append(loans, loan)
		}
	}
	return loans, left, nil
}

// isRestricted reports whether the user withholds some of its tools, which another program would not know.
func (m *Manager) isRestricted(c config) bool {
	current, _ := m.settings.Read() // it was read a moment ago
	for tool, rule := range current.Permissions {
		if rule == settings.RuleNever && strings.HasPrefix(tool, ToolPrefix(c.Key)) {
			return true
		}
	}
	return len(c.AvailableTools) > 0
}

func (m *Manager) loan(ctx context.Context, c config, folder string) (ServerSpec, error) {
	variables, err := m.variables(ctx, c)
	if err != nil {
		return ServerSpec{}, err
	}
	if c.isRemote() {
		loan := ServerSpec{
			Name:    c.Key,
			Address: substitute(c.URI, variables),
			Headers: map[string]string{},
			SSE:     c.Type == settings.TypeSSE,
		}
		for name, value := range c.Headers {
			loan.Headers[name] = substitute(value, variables)
		}
		return loan, nil
	}
	planned, err := m.vetted(ctx, c, folder)
	if err == nil {
		planned.lent = true
		err = m.enclose(&planned, c, folder)
	}
	if err != nil {
		return ServerSpec{}, err
	}
	if planned.enclosed != nil {
		maps.Copy(variables, planned.enclosed.Variables)
	}
	return ServerSpec{
		Name:      c.Key,
		Command:   planned.command.Args[0],
		Args:      planned.command.Args[1:],
		Variables: variables,
	}, nil
}

// Vetted returns the command for a program that is no extension, after the same checks and with the same clean environment.
func (m *Manager) Vetted(
	ctx context.Context,
	owner string,
	program chat.OwnExtension,
	folder string,
) (*exec.Cmd, error) {
	planned, err := m.vetted(ctx, ownConfig(owner, program), folder)
	return planned.command, err
}

func (m *Manager) vetted(ctx context.Context, c config, folder string) (plan, error) {
	c, _, err := m.vetPackages(ctx, c)
	if err != nil {
		return plan{}, err
	}
	return m.plan(ctx, c, folder)
}

// ImportServer makes another program's server an extension of one chat. Its variables, headers and query go among the secrets,
// as does an argument that looks like a key.
func (m *Manager) ImportServer(
	ctx context.Context,
	summary chat.Summary,
	loan ServerSpec,
) (own chat.OwnExtension, err error) {
	own.Name = cmp.Or(loan.Name, "server")
	if m.Builtin(keyFor(own.Name)) != nil {
		own.Name += "-editor"
	}
	if loan.Address == "" {
		variables := map[string]string{}
		maps.Copy(variables, loan.Variables)
		own.Command = loan.Command
		own.Args = withoutSecretArgs(loan.Args, variables)
		return m.settle(ctx, summary, own, variables)
	}
	entry := settings.Extension{
		Name:    own.Name,
		Type:    settings.TypeHTTP,
		URI:     loan.Address,
		Timeout: loan.Timeout,
		Headers: map[string]string{},
	}
	if loan.SSE {
		entry.Type = settings.TypeSSE
	}
	secrets := map[string]string{}
	if address, query, found := strings.Cut(loan.Address, "?"); found {
		entry.URI = address + "?${QUERY}"
		secrets["QUERY"] = query
	}
	for name, value := range loan.Headers {
		variable := "HEADER_" + digest(name)[:8]
		entry.Headers[name] = "${" + variable + "}"
		secrets[variable] = value
	}
	entry.EnvKeys, err = m.keep(ctx, ownConfig(summary.ID, own), secrets)
	return ForChat(entry), err
}
