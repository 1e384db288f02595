package developer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/process"
	"gander/backend/safety/fence"
	"gander/backend/safety/sandbox"
)

const (
	defaultSeconds = 300
	maxSeconds     = 3600
	// keptBytes is how much is kept of each end of a command's output.
	keptBytes = 1 << 20
	// shownBytes is how much of the latest output the user sees while the command runs.
	shownBytes = 8 << 10
	showEvery  = 100 * time.Millisecond
)

type shellInput struct {
	Command    string   `json:"command"`
	Seconds    int      `json:"timeout_secs,omitempty" jsonschema:"300 unless given, at most 3600"`
	ReadOnly   bool     `json:"read_only,omitempty" jsonschema:"it changes no file, and is kept from doing so"`
	Folders    []string `json:"folders,omitempty" jsonschema:"other folders that it needs"`
	Unconfined bool     `json:"outside_sandbox,omitempty" jsonschema:"only after the sandbox has stopped it"`
}

func (shellInput) Spec() tool.Spec {
	return tool.Spec{Name: "shell", Reach: tool.ReachSandbox, Variables: map[string]string{"shell": shellName()}}
}

func (in shellInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbRun, in.Command)
}

func (in shellInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	output := &process.Capture{Keep: keptBytes}
	command, err := shellCommand(in.Command, call.Fence.Folder)
	if err != nil {
		return tool.Output{}, err
	}
	command.Dir = call.Fence.Folder
	command.Stdout = output
	command.Stderr = output
	made := toBeMade(call.Plan)
	run, err := call.Start(command)
	if err != nil {
		return tool.Output{}, err
	}
	err = in.follow(ctx, call, run.Tree, output)
	run.Close()

	result := strings.TrimRight(output.String(), "\r\n")
	for _, refusal := range slices.Compact(run.Refused()) {
		result += "\n[Gander refused a connection to " + refusal + "]"
	}
	leftovers := describeLeftovers(call.Fence.Folder, run.Leftovers())
	if err == nil {
		result = cmp.Or(result, "(The command succeeded and printed nothing.)")
		return tool.Output{Text: result + leftovers, Versions: versionsOf(call.Fence, made)}, nil
	}
	if call.Sandboxed && len(run.Refused()) == 0 {
		result += sandbox.Advice(result)
	}
	return tool.Output{}, fmt.Errorf("the command failed: %w\n%s%s", err, result, leftovers)
}

// describeLeftovers tells the model what has become of the files in the temp folder, so that it does not look there.
func describeLeftovers(folder string, leftovers []sandbox.Leftover) (notes string) {
	var saved, gone []string
	for _, leftover := range leftovers {
		if leftover.SavedAs != "" {
			saved = append(saved, leftover.SavedAs)
		} else {
			gone = append(gone, leftover.Name)
		}
	}
	const start = "\n[The temp folder goes with each command, "
	if saved != nil {
		const rescued = "so Gander has brought back the user's files that were moved there: "
		notes += start + rescued + fence.List(folder, saved) + "]"
	}
	if gone != nil {
		notes += start + "and these have gone with it: " + fence.List(folder, gone) + "]"
	}
	return notes
}

// follow shows a command's latest output until it exits, or kills it when its time is up or ctx ends.
func (in shellInput) follow(
	ctx context.Context,
	call tool.Invocation,
	tree *process.Tree,
	output *process.Capture,
) error {
	limit := time.Duration(cmp.Or(min(max(in.Seconds, 0), maxSeconds), defaultSeconds)) * time.Second
	deadline := time.NewTicker(limit)
	show := time.NewTicker(showEvery)
	defer deadline.Stop()
	defer show.Stop()
	shown := 0
	for {
		select {
		case <-tree.Exited():
			return tree.Wait()
		case <-ctx.Done():
			tree.Kill()
			return context.Cause(ctx)
		case <-deadline.C:
			if !call.Waited() {
				tree.Kill()
				return errors.New("it was ended at its time limit of " + limit.String())
			}
		case <-show.C:
			if length := output.Len(); length > shown {
				shown = length
				call.Progress(chat.Tail(output.String(), shownBytes))
			}
		}
	}
}
