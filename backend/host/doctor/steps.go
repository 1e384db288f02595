package doctor

import (
	"context"
	"encoding/json"
	"runtime"
	"slices"

	"gander/backend/builtin/developer"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/model/ledger"
	"gander/backend/model/provider"
	"gander/backend/office/docsearch"
	"gander/backend/platform/runtimes"
)

// A check's command ends at once unless something is wrong, but PowerShell can take long to start.
const commandSeconds = 60

// Steps returns the steps of a check-up, in their order.
func (d *Doctor) Steps(withModel bool) []Step {
	var steps []Step
	if withModel {
		steps = append(steps, d.usualModel().Step())
	}
	// A keychain that holds only Gander's key cannot be tried.
	items, _ := d.deps.Keychain.(Items)
	shell := Shell{System: runtime.GOOS, Run: d.runCommand}
	return append(steps,
		Keychain{Items: items}.Step(),
		Sandbox{Shell: shell, Detect: d.deps.Gate.Sandbox, Data: d.deps.Profile.Data}.Step(),
		shell.Step(),
		Undo{Folder: d.deps.Profile.Undo}.Step(),
		Bin{Data: d.deps.Profile.Data}.Step(),
		Runtimes{Env: d.deps.ChildEnv, NeededBy: d.NeededBy, StartLlama: d.deps.Local.Check}.Step(),
	)
}

// usualModel returns the check of the model that a new chat would have.
func (d *Doctor) usualModel() Model {
	model, _, err := d.deps.Defaults.Get()
	if err == nil && model.Name == "" {
		err = chat.NewProblem("problem.noModel").Offer(chat.RemedyModel)
	}
	// Each check-up is a task of its own, so the limits for a task hold too.
	meter := d.deps.Meters.New(ledger.Task{Chat: chat.NewID(), Seq: 1})
	asCheckup := func(request provider.Request, send func() (chat.Reply, error)) (chat.Reply, error) {
		request.Purpose = chat.PurposeDoctor
		return meter(request, send)
	}
	open := func(ctx context.Context) (provider.Provider, error) {
		if err != nil {
			return nil, err
		}
		return d.deps.Models.Provider(ctx, model, asCheckup)
	}
	return Model{Name: model.Name, Sees: d.deps.Models.Facts(model).Traits.Sees, Open: open}
}

// runCommand uses the shell tool itself, confined as for a chat in the command's folder.
func (d *Doctor) runCommand(ctx context.Context, command Command) (string, error) {
	tools := developer.New(docsearch.Index{}).Tools
	shell := tools[slices.IndexFunc(tools, func(one tool.Tool) bool { return one.Reach == tool.ReachSandbox })]
	input, err := json.Marshal(map[string]any{
		"command":      command.Script,
		"read_only":    command.ReadOnly,
		"timeout_secs": commandSeconds,
	})
	if err != nil {
		return "", err
	}
	call := tool.Invocation{
		Folder:    command.Folder,
		Arguments: input,
		Fence:     d.deps.Gate.Fence(command.Folder, nil),
		Waited:    func() bool { return false },
		Progress:  func(string) {},
	}
	call.Plan = shell.Plan(call.Fence, input)
	output, err := shell.Call(ctx, d.deps.Gate.Confine(ctx, call, nil))
	return output.Text, err
}

// NeededBy returns the names of the enabled extensions that need a runtime on this computer.
func (d *Doctor) NeededBy(wanted runtimes.Runtime) []string {
	// Settings that cannot be read name no extensions.
	entries, _ := d.deps.ExtensionConfig.All()
	var names []string
	for _, entry := range entries {
		command := entry.Command()
		if entry.Fault != nil || command == nil || !entry.Enabled || entry.Container != "" {
			continue
		}
		if needed, _ := runtimes.Providing(command[0]); needed == wanted {
			names = append(names, entry.Title())
		}
	}
	return names
}
