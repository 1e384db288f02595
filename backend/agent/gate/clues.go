package gate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

// maxScriptBytes is the size above which a script is a program, whose words say little about one run.
const maxScriptBytes = 256 << 10

// shellEndings are the endings of the scripts that can be read like a command.
var shellEndings = []string{".sh", ".bash", ".ps1"}

// clues returns the words by which a call's own changes are told from the user's: its arguments, and the scripts that
// it runs. What it prints is no clue, since a listing would name the user's files too. targets are those that name what
// it writes to.
func (c *pendingCall) clues() (clues, targets string) {
	texts := textsIn(c.Arguments)
	if c.tool.Reach != tool.ReachSandbox {
		clues = strings.Join(texts, "\n")
		// A tool that writes has been given its files as arguments.
		return clues, clues
	}
	written := slices.Concat(c.plan.Changes, c.plan.Overwrites)
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n;&|<>()'\"", r) }
	for _, word := range strings.FieldsFunc(c.plan.Command, isSeparator) {
		script := scriptAt(c.fence, word)
		texts = append(texts, script)
		if script != "" && slices.Contains(shellEndings, strings.ToLower(filepath.Ext(word))) {
			plan := planCommand(c.tool, c.fence, script)
			written = slices.Concat(written, plan.Changes, plan.Overwrites)
		}
	}
	for i, path := range written {
		written[i] = filepath.Base(path)
	}
	return strings.Join(texts, "\n"), strings.Join(written, "\n")
}

// cluesIn returns the clues and targets of the calls that an agent with tools of its own has made since the last
// message.
func cluesIn(entries []chat.Entry) (clues, targets string) {
	var texts, written []string
	for _, entry := range slices.Backward(entries) {
		if entry.Prompt != "" {
			break
		}
		if entry.Reply == nil {
			continue
		}
		for _, call := range entry.Reply.Calls {
			texts = append(texts, call.Action.Object)
			texts = append(texts, textsIn(call.Arguments)...)
			if call.Action.Verb == chat.VerbEdit {
				written = append(written, call.Action.Object)
			}
		}
	}
	return strings.Join(texts, "\n"), strings.Join(written, "\n")
}

// textsIn returns every value in a call's arguments, at any depth, as text.
func textsIn(arguments json.RawMessage) (texts []string) {
	var visit func(_, value gjson.Result) bool
	visit = func(_, value gjson.Result) bool {
		if value.Type == gjson.JSON {
			value.ForEach(visit)
		} else {
			texts = append(texts, value.String())
		}
		return true
	}
	gjson.ParseBytes(arguments).ForEach(visit)
	return texts
}

// scriptAt returns the text of the script that a word names, or "".
func scriptAt(within *fence.Fence, word string) string {
	endings := slices.Concat(shellEndings, []string{".bat", ".cmd", ".py", ".js", ".mjs", ".rb", ".pl", ".r"})
	if !slices.Contains(endings, strings.ToLower(filepath.Ext(word))) {
		return ""
	}
	path := within.Follow(word)
	stat, err := disk.Lstat(path)
	isSmallLocalFile := err == nil && stat.Mode.IsRegular() && !stat.InCloud && stat.Size <= maxScriptBytes
	if !isSmallLocalFile || within.Access(path, false) != fence.Inside {
		return ""
	}
	// A script that cannot be read gives no clue.
	script, _ := os.ReadFile(path)
	return string(script)
}

// planCommand has the shell tool say what a command would do.
func planCommand(shell *tool.Tool, within *fence.Fence, command string) tool.Plan {
	// Text can always be written as JSON.
	arguments, _ := json.Marshal(map[string]string{"command": command})
	return shell.Plan(within, arguments)
}
