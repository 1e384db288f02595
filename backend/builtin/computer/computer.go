// Package computer is the built-in extension that sees the screen and works other apps.
// It is off until the user switches it on.
package computer

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/process"
	"gander/backend/safety/fence"
)

// Key names the extension in the settings. It is the name that goose uses.
const Key = "computercontroller"

const (
	// callLimit is how long one call may take.
	callLimit = 2 * time.Minute
	keptBytes = 100 << 10
)

//go:embed descriptions
var descriptions embed.FS

// An app is an installed application.
type app struct {
	name string
	// target is what the system is given to open the app.
	target string
}

// New returns the extension.
func New() tool.Builtin {
	return tool.Builtin{Key: Key, Off: true, Tools: []tool.Tool{
		tool.New(descriptions, screenshotInput{}),
		tool.New(descriptions, listInput{}),
		tool.New(descriptions, openInput{}),
		tool.New(descriptions, automateInput{}),
	}}
}

type screenshotInput struct{}

func (screenshotInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "take_screenshot",
		Reach:    tool.ReachComputer,
		ReadOnly: true,
		Approval: tool.ApprovalAlways,
		Decoding: tool.DecodeLenient,
	}
}

func (screenshotInput) Action(string) chat.Action { return chat.Action{Verb: chat.VerbScreenshot} }

func (screenshotInput) Plan(*fence.Fence) tool.Plan {
	warning := chat.Effect{Phrase: chat.NewPhrase("effect.wholeScreen"), Grave: true}
	return tool.Plan{Preview: chat.Preview{Effects: []chat.Effect{warning}}}
}

func (screenshotInput) Run(ctx context.Context, _ tool.Invocation) (tool.Output, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	folder, err := os.MkdirTemp("", "gander-screen-")
	if err != nil {
		return tool.Output{}, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "screen.png")
	if err := capture(ctx, path); err != nil {
		return tool.Output{}, err
	}
	data, err := os.ReadFile(path)
	return tool.Output{Pictures: []tool.Picture{{MediaType: "image/png", Data: data}}}, err
}

type listInput struct{}

func (listInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "list_apps",
		Reach:    tool.ReachComputer,
		ReadOnly: true,
		Approval: tool.ApprovalAlways,
		Decoding: tool.DecodeLenient,
	}
}

func (listInput) Action(string) chat.Action { return chat.Action{Verb: chat.VerbListApps} }

func (listInput) Plan(*fence.Fence) tool.Plan { return tool.Plan{} }

func (listInput) Run(ctx context.Context, _ tool.Invocation) (tool.Output, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	apps, err := installedApps(ctx)
	var names []string
	for _, one := range apps {
		names = append(names, one.name)
	}
	slices.Sort(names)
	return tool.Output{Text: strings.Join(slices.Compact(names), "\n")}, err
}

type openInput struct {
	Name string `json:"name,omitempty"`
}

func (openInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "open_app",
		Reach:    tool.ReachComputer,
		Approval: tool.ApprovalAlways,
		Decoding: tool.DecodeLenient,
	}
}

func (in openInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbOpenApp, in.Name)
}

func (in openInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Name) }

// Run takes only a name from the list, so that the name in the dialog cannot stand for another program.
func (in openInput) Run(ctx context.Context, _ tool.Invocation) (tool.Output, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	apps, err := installedApps(ctx)
	i := slices.IndexFunc(apps, func(one app) bool { return strings.EqualFold(one.name, strings.TrimSpace(in.Name)) })
	if i < 0 {
		return tool.Output{}, errors.Join(err, fmt.Errorf("no app is named %q; list_apps gives their names", in.Name))
	}
	return tool.Output{Text: "Opened " + apps[i].name + "."}, launch(apps[i].target)
}

type automateInput struct {
	Script string `json:"script,omitempty"`
}

func (automateInput) Spec() tool.Spec {
	return tool.Spec{
		Name:      "run_automation",
		Reach:     tool.ReachComputer,
		Approval:  tool.ApprovalAlways,
		Decoding:  tool.DecodeLenient,
		Variables: map[string]string{"language": scriptLanguage},
	}
}

func (automateInput) Action(string) chat.Action { return chat.Action{Verb: chat.VerbAutomate} }

func (in automateInput) Plan(*fence.Fence) tool.Plan {
	warning := chat.Effect{Phrase: chat.NewPhrase("effect.automation"), Grave: true}
	return tool.Plan{Preview: chat.Preview{Command: in.Script, Effects: []chat.Effect{warning}}}
}

func (in automateInput) Run(ctx context.Context, _ tool.Invocation) (tool.Output, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	text, err := automate(ctx, in.Script)
	return tool.Output{Text: text}, err
}

// run returns what a program prints. Values go in variables or on standard input, where they stay text.
func run(ctx context.Context, variables []string, stdin, program string, arguments ...string) (string, error) {
	command, err := process.Command(os.TempDir(), process.CleanEnv(variables...), program, arguments...)
	if err != nil {
		return "", fmt.Errorf("%s is not installed: %w", program, err)
	}
	output := &process.Capture{Keep: keptBytes}
	command.Stdin = strings.NewReader(stdin)
	command.Stdout = output
	command.Stderr = output
	tree, err := process.Start(command)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, tree.Kill)()
	if err := errors.Join(tree.Wait(), ctx.Err()); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return output.String(), nil
}
