package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/process"
)

const (
	keptBytes   = 32 << 10
	reasonBytes = 4000
	denyingCode = 2
)

// Run runs the hook, and returns its reason if it denies.
// An error is a failure of the hook itself, which denies only if the hook is strict.
func (h Hook) Run(ctx context.Context, env []string, input Input) (denial string, err error) {
	stdout, stderr, err := h.execute(ctx, env, input)
	var answer struct{ Decision, Reason string }
	// Most hooks print no JSON, and so give no decision.
	_ = json.Unmarshal([]byte(stdout), &answer)
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case h.Event.canDeny() && (answer.Decision == "block" || exited && exit.ExitCode() == denyingCode):
		return chat.Head(cmp.Or(answer.Reason, stderr, "It gave no reason."), reasonBytes), nil
	case err == nil && h.Strict && stdout != "" && answer.Decision != "allow":
		err = errors.New("it printed something other than a decision")
	case err == nil:
		return "", nil
	}
	err = fmt.Errorf("%s: %w\n%s", h.Event, err, chat.Tail(stderr, reasonBytes))
	if h.Strict && h.Guards() {
		denial = "Its check failed."
	}
	return denial, err
}

func (h Hook) execute(ctx context.Context, env []string, input Input) (stdout, stderr string, _ error) {
	timedOut := errors.New("it was ended at its time limit of " + h.limit.String())
	ctx, cancel := context.WithTimeoutCause(ctx, h.limit, timedOut)
	defer cancel()
	root := filepath.ToSlash(h.Root)
	env = process.CleanEnv(append(env, "PLUGIN_ROOT="+root, "CLAUDE_PLUGIN_ROOT="+root)...)
	command, err := process.Command(input.Folder, env, "sh", "-c", h.script())
	if err != nil {
		return "", "", fmt.Errorf("hooks need the program sh, which on Windows comes with Git: %w", err)
	}
	data, err := json.Marshal(input)
	if err != nil {
		return "", "", err
	}
	out := &process.Capture{Keep: keptBytes}
	errOut := &process.Capture{Keep: keptBytes}
	command.Stdin = bytes.NewReader(data)
	command.Stdout = out
	command.Stderr = errOut
	tree, err := process.Start(command)
	if err != nil {
		return "", "", err
	}
	stop := context.AfterFunc(ctx, tree.Kill)
	defer stop()
	err = tree.Wait()
	return strings.TrimSpace(out.String()), strings.TrimSpace(errOut.String()), cmp.Or(context.Cause(ctx), err)
}

// script returns what the shell runs. If the plugin's folder has a space in it, as on a Mac,
// it keeps the shell from splitting the path where the command does not quote it.
func (h Hook) script() string {
	if strings.Contains(h.Root, " ") {
		return "IFS='\t\n'; " + h.Command
	}
	return h.Command
}
