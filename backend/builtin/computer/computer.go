// Package computer is the built-in extension that sees the screen and works other apps. It is off until the user switches it on.
package computer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
	"gander/backend/platform/process"
	"gander/backend/safety/fence"
)

// Key is the name that goose gives its own.
const Key = "computercontroller"

const (
	runLimit  = 2 * time.Minute
	keptBytes = 100 << 10
)

type input struct{ Name, Script string }

// An app is one that is installed. target is what opens it.
type app struct{ name, target string }

// New returns the extension.
func New() tool.Builtin {
	newTool := func(name, description, properties string, presenter tool.Presenter, call func(context.Context, input) (tool.Output, error)) tool.Tool {
		return tool.Tool{
			Tool: provider.Tool{
				Name:        name,
				Description: description,
				Schema:      json.RawMessage(`{"type":"object","properties":{` + properties + "}}"),
			},
			Presenter: presenter,
			Reach:     tool.ReachComputer,
			Approval:  tool.ApprovalAlways,
			Call: func(ctx context.Context, invocation tool.Invocation) (tool.Output, error) {
				ctx, cancel := context.WithTimeout(ctx, runLimit)
				defer cancel()
				return call(ctx, tool.DecodeLoosely[input](invocation.Arguments))
			},
		}
	}
	looks := func(newTool tool.Tool) tool.Tool { newTool.ReadOnly = true; return newTool }
	return tool.Builtin{Key: Key, Off: true, Tools: []tool.Tool{
		looks(
			newTool(
				"take_screenshot",
				"See the user's screen.",
				"",
				showing(chat.VerbScreenshot, func(input) chat.Preview {
					return chat.Preview{
						Effects: []chat.Effect{{Phrase: chat.NewPhrase("effect.wholeScreen"), Grave: true}},
					}
				}),
				screenshot,
			),
		),
		looks(
			newTool(
				"list_apps",
				"List the installed apps.",
				"",
				showing(chat.VerbListApps, func(input) chat.Preview { return chat.Preview{} }),
				list,
			),
		),
		newTool("open_app", "Open an app by its name.", `"name":{"type":"string"}`,
			tool.PresentSubject(chat.VerbOpenApp, func(_ string, in input) string { return in.Name }), open),
		newTool(
			"run_automation",
			"Work other apps with a script in "+scriptLanguage+".",
			`"script":{"type":"string"}`,
			showing(chat.VerbAutomate, func(in input) chat.Preview {
				return chat.Preview{
					Command: in.Script,
					Effects: []chat.Effect{{Phrase: chat.NewPhrase("effect.automation"), Grave: true}},
				}
			}),
			func(ctx context.Context, in input) (tool.Output, error) {
				text, err := automate(ctx, in.Script)
				return tool.Output{Text: text}, err
			},
		),
	}}
}

func showing(verb chat.Verb, preview func(input) chat.Preview) tool.Presenter {
	return tool.Presenter{
		Describe: func(string, json.RawMessage) chat.Action { return chat.Action{Verb: verb} },
		Plan: func(_ *fence.Fence, arguments json.RawMessage) tool.Plan {
			return tool.Plan{Preview: preview(tool.DecodeLoosely[input](arguments))}
		},
	}
}

func screenshot(ctx context.Context, _ input) (tool.Output, error) {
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

func list(ctx context.Context, _ input) (tool.Output, error) {
	apps, err := installed(ctx)
	var names []string
	for _, one := range apps {
		names = append(names, one.name)
	}
	slices.Sort(names)
	return tool.Output{Text: strings.Join(slices.Compact(names), "\n")}, err
}

// open takes only a name from the list, so that the dialog's name cannot stand for another program.
func open(ctx context.Context, in input) (tool.Output, error) {
	apps, err := installed(ctx)
	i := slices.IndexFunc(apps, func(one app) bool { return strings.EqualFold(one.name, strings.TrimSpace(in.Name)) })
	if i < 0 {
		return tool.Output{}, errors.Join(err, fmt.Errorf("no app is named %q; list_apps gives their names", in.Name))
	}
	return tool.Output{Text: "Opened " + apps[i].name + "."}, launch(apps[i].target)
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
